import { Accordion, Badge, Checkbox, Group, Paper, Stack, Text } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import type { AnswerOf } from 'engram/client';
import { groupBy } from 'es-toolkit';
import { Hourglass } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useRead } from '../../../api/hooks.js';
import { usePages } from '../../../api/pages.js';
import type { Memory } from '../../../api/types.js';
import { WriteDialog } from '../../../parts/confirm.js';
import { DialogButton } from '../../../parts/dialog.js';
import { Loaded } from '../../../parts/loaded.js';
import { MemorySummary } from '../../../parts/memory-summary.js';
import { LoadedPages } from '../../../parts/paged-list.js';
import { Empty } from '../../../parts/screen.js';
import { TextLink } from '../../../parts/text-link.js';
import { formatTime } from '../../../parts/time.js';
import { counted } from '../../../parts/words.js';
import { useMay } from '../../../session/me.js';

const POLL_MS = 30_000;

function period(seconds: number): string {
  const [length, unit] = seconds % 3600 ? (seconds % 60 ? [1, 'second'] : [60, 'minute']) : [3600, 'hour'];
  return seconds === length ? unit : counted(seconds / length, unit);
}

const outcome = ({ promoted, held_back, duplicates }: AnswerOf<'consolidate'>): string =>
  [
    `Promoted ${counted(promoted, 'memory', 'memories')}.`,
    held_back && `Held back ${held_back} that a grant covers.`,
    duplicates && `Left ${duplicates} that long-term memory already holds.`,
  ]
    .filter(Boolean)
    .join(' ');

function ConsolidateDialog({ onClose }: { onClose: () => void }): ReactNode {
  const may = useMay();
  const [widen, setWiden] = useInputState(false);
  return (
    <WriteDialog
      title="Consolidate now"
      action="Consolidate"
      verb="consolidate"
      args={{ widen }}
      done={outcome}
      onClose={onClose}
    >
      <Text size="sm">
        Working memories that are important, or that you have recalled, become long-term. Each moves from its
        context to its project’s ring, or else to the user ring.
      </Text>
      {may.share && (
        <Checkbox
          label="Also promote those that are shared"
          description="The people you share them with will then recall them in more places."
          checked={widen}
          onChange={setWiden}
        />
      )}
    </WriteDialog>
  );
}

function Schedule(): ReactNode {
  const schedule = useRead('get_consolidation', {}, { refetchInterval: POLL_MS });
  return (
    <Loaded query={schedule}>
      {({ interval_seconds, next_run_at, working, worth_keeping }) => (
        <Paper component="section" aria-label="Consolidation" px="md" py="sm">
          <Group justify="space-between" gap="xs">
            <div>
              <Text fw={600}>
                {next_run_at
                  ? `Consolidates every ${period(interval_seconds)}, next on ${formatTime(next_run_at)}`
                  : 'Scheduled consolidation is off'}
              </Text>
              <Text c="dimmed" size="sm">
                {counted(working, 'working memory', 'working memories')}, {worth_keeping} worth keeping.
              </Text>
            </div>
            <DialogButton disabled={!working} dialog={(close) => <ConsolidateDialog onClose={close} />}>
              Consolidate now
            </DialogButton>
          </Group>
        </Paper>
      )}
    </Loaded>
  );
}

interface EntityGroup {
  id: string;
  name: string;
  memories: Memory[];
}

const OPEN_AT_FIRST = 3;

/** Groups memories under each entity that they name, the largest group first. */
function byEntity(memories: Memory[]): EntityGroup[] {
  const mentions = memories.flatMap((memory) =>
    (memory.entity_ids ?? []).map((id, at) => ({ id, name: memory.entities?.[at] ?? id, memory })),
  );
  const named = Object.values(groupBy(mentions, ({ id }) => id))
    .map((same) => ({ id: same[0].id, name: same[0].name, memories: same.map(({ memory }) => memory) }))
    .sort((a, b) => b.memories.length - a.memories.length);
  const rest = memories.filter(({ entity_ids }) => !entity_ids?.length);
  return rest.length ? [...named, { id: 'none', name: 'About no entity', memories: rest }] : named;
}

function Groups({ groups }: { groups: EntityGroup[] }): ReactNode {
  const [open, setOpen] = useState(groups.slice(0, OPEN_AT_FIRST).map(({ id }) => id));
  return (
    <Paper style={{ overflow: 'clip' }}>
      <Accordion multiple order={2} value={open} onChange={setOpen} transitionDuration={0} mb={-1}>
        {groups.map(({ id, name, memories }) => (
          <Accordion.Item key={id} value={id}>
            <Accordion.Control style={{ outlineOffset: -2 }}>
              <Group component="span" gap="xs" wrap="nowrap">
                <Text span fw={600} className="written">
                  {name}
                </Text>
                <Badge component="span" color="gray" flex="none">
                  {memories.length}
                </Badge>
              </Group>
            </Accordion.Control>
            <Accordion.Panel>
              <Stack gap="sm">
                {open.includes(id) &&
                  memories.map((memory) => <MemorySummary key={memory.memory_id} memory={memory} />)}
              </Stack>
            </Accordion.Panel>
          </Accordion.Item>
        ))}
      </Accordion>
    </Paper>
  );
}

export function Working(): ReactNode {
  const pages = usePages('list_memories', 'memories', { limit: 200, tier: 'working' });
  return (
    <Stack gap="sm">
      <Schedule />
      <LoadedPages
        pages={pages}
        empty={
          <Empty icon={Hourglass} title="Working memory is empty">
            It holds notes from conversations until they are consolidated.{' '}
            <TextLink to="/chat">Start a chat</TextLink> to make some.
          </Empty>
        }
      >
        {(memories) => <Groups groups={byEntity(memories)} />}
      </LoadedPages>
    </Stack>
  );
}
