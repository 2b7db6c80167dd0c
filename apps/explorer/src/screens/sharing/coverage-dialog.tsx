import { Stack, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useRead } from '../../api/hooks.js';
import { usePages } from '../../api/pages.js';
import type { Memory } from '../../api/types.js';
import { Dialog } from '../../parts/dialog.js';
import { Loaded } from '../../parts/loaded.js';
import { MemoryMarks } from '../../parts/memory-summary.js';
import { More } from '../../parts/paged-list.js';
import { useSettled } from '../../parts/typing.js';
import { Covered, useIsMine } from './grant-row.js';
import type { Grant } from './wording.js';

const covers = (grant: Grant, memory: Memory): boolean =>
  memory.owner_user_id === grant.grantor_user_id &&
  memory.scope !== 'task' &&
  !memory.sensitive &&
  (grant.project_id ? memory.project_id === grant.project_id : memory.context_id === grant.context_id) &&
  (!memory.project_id || (grant.within_project_ids?.includes(memory.project_id) ?? true));

function Memories({ grant, among, none }: { grant: Grant; among: Memory[]; none: string }): ReactNode {
  const covered = among.filter((memory) => covers(grant, memory));
  if (covered.length === 0) return <Text c="dimmed">{none}</Text>;
  return covered.map((memory) => (
    <Stack key={memory.memory_id} gap={4}>
      <Text className="written">{memory.content}</Text>
      <MemoryMarks memory={memory} />
    </Stack>
  ));
}

function Lent({ grant }: { grant: Grant }): ReactNode {
  const { project_id, context_id } = grant;
  const pages = usePages('list_memories', 'memories', { project_id, context_id, limit: 50 });
  const none = pages.hasNextPage
    ? 'None among the newest.'
    : 'None yet. What you write there will be covered.';
  return (
    <>
      <Loaded query={pages}>{(memories) => <Memories grant={grant} among={memories} none={none} />}</Loaded>
      <More pages={pages} />
    </>
  );
}

function Borrowed({ grant }: { grant: Grant }): ReactNode {
  const [typed, setTyped] = useInputState('');
  const query = useSettled(typed.trim());
  const found = useRead(
    'recall',
    { query, ...grant.recall_with, limit: 50, reinforce: false },
    { enabled: query !== '' },
  );
  return (
    <>
      <TextInput
        label="Search"
        description="Borrowed memories can be recalled, and not listed."
        data-autofocus
        value={typed}
        onChange={setTyped}
      />
      {query && (
        <Loaded query={found}>
          {({ memories }) => <Memories grant={grant} among={memories} none="Nothing in reach matches." />}
        </Loaded>
      )}
    </>
  );
}

export function CoverageDialog({ grant, onClose }: { grant: Grant; onClose: () => void }): ReactNode {
  const isMine = useIsMine(grant);
  return (
    <Dialog title="What this grant covers" size="lg" onClose={onClose}>
      <Stack gap="sm">
        <Covered grant={grant} />
        {isMine ? <Lent grant={grant} /> : <Borrowed grant={grant} />}
      </Stack>
    </Dialog>
  );
}
