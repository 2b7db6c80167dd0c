import { Accordion, Badge, Group, Paper, Stack, Text } from '@mantine/core';
import { groupBy } from 'es-toolkit';
import { Hourglass } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { usePages } from '../../../api/pages.js';
import type { Memory } from '../../../api/types.js';
import { MemorySummary } from '../../../parts/memory-summary.js';
import { LoadedPages } from '../../../parts/paged-list.js';
import { Empty } from '../../../parts/screen.js';
import { TextLink } from '../../../parts/text-link.js';
import { Schedule } from './schedule.js';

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
