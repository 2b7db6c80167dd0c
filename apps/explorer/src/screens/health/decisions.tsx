import { Badge, Button, Group, Paper, Stack, Text } from '@mantine/core';
import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead, useWrite } from '../../api/hooks.js';
import { usePages } from '../../api/pages.js';
import type { ItemOf } from '../../api/types.js';
import { MemorySummary } from '../../parts/memory-summary.js';
import { LoadedPages } from '../../parts/paged-list.js';
import { Empty } from '../../parts/screen.js';
import { Time } from '../../parts/time.js';
import classes from './health.module.css';
import { KIND_LABELS } from './kinds.js';

type Fix = ItemOf<'list_fixes', 'fixes'>;

const DEEDS: Record<NonNullable<Fix['action']>, string> = {
  resolve: 'Retired the older memory',
  merge: 'Merged two names',
  forget: 'Forgot a memory',
  rescope: 'Moved a memory to a wider ring',
};

function DecidedMemory({ memory_id }: { memory_id: string }): ReactNode {
  const { data: memory, error } = useRead('get_memory', { memory_id });
  if (error) return <Text c="dimmed">{error.message}</Text>;
  return memory && <MemorySummary memory={memory} lines={2} />;
}

function DecidedQuery({ recall_id }: { recall_id: string }): ReactNode {
  const { data: recall, error } = useRead('get_recall', { recall_id });
  if (error) return <Text c="dimmed">{error.message}</Text>;
  return recall && (recall.query ? <q className="written">{recall.query}</q> : <em>The query is erased.</em>);
}

function Decision({ fix }: { fix: Fix }): ReactNode {
  const { fix_id, kind, action, memory_ids, recall_id, recorded_at, undone } = fix;
  const undo = useWrite('undo_fix', { done: 'Undone.' });
  return (
    <Stack role="listitem" gap={8} className={`row ${classes.item}`}>
      <Group justify="space-between" gap="xs">
        <Group gap="xs">
          <Badge color="gray">{KIND_LABELS[kind]}</Badge>
          <Text fw={500}>{action ? DEEDS[action] : 'Dismissed'}</Text>
          <Text size="xs" c="dimmed">
            <Time at={recorded_at} />
          </Text>
        </Group>
        {undone && <Badge color="gray">undone</Badge>}
        {!undone && (
          <Button loading={undo.isPending} onClick={() => undo.mutate({ fix_id })}>
            Undo
          </Button>
        )}
      </Group>
      <div className={classes.evidence}>
        {recall_id && <DecidedQuery recall_id={recall_id} />}
        {[...new Set(memory_ids)].map((memory_id) => (
          <DecidedMemory key={memory_id} memory_id={memory_id} />
        ))}
      </div>
    </Stack>
  );
}

export function Decisions(): ReactNode {
  // Few at a time: a fix holds only ids, so each of its memories is a request.
  const pages = usePages('list_fixes', 'fixes', { limit: 10 });
  return (
    <Stack gap="sm">
      <LoadedPages
        pages={pages}
        empty={
          <Empty icon={History} title="Nothing decided yet">
            Approve or dismiss a finding. It is then listed here, where you can undo it.
          </Empty>
        }
      >
        {(fixes) => (
          <Paper role="list" aria-label="Decided" className="rows">
            {fixes.map((fix) => (
              <Decision key={fix.fix_id} fix={fix} />
            ))}
          </Paper>
        )}
      </LoadedPages>
    </Stack>
  );
}
