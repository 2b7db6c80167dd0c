import { Code, Select, SimpleGrid, Stack, Text } from '@mantine/core';
import type { ArgsOf } from 'engram/client';
import { Brain, SearchX } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { usePages } from '../../../api/pages.js';
import type { ItemOf } from '../../../api/types.js';
import { MemorySummary } from '../../../parts/memory-summary.js';
import { PagedList } from '../../../parts/paged-list.js';
import { ProjectPicker } from '../../../parts/pickers.js';
import { Empty } from '../../../parts/screen.js';
import { counted } from '../../../parts/words.js';
import { RINGS } from '../memory-fields.js';

type Listed = ItemOf<'list_memories', 'memories'>;
type Filters = Pick<ArgsOf<'list_memories'>, 'sort' | 'status' | 'scope' | 'project_id'>;

const SORTS = [
  { value: 'recency', label: 'Newest' },
  { value: 'importance', label: 'Most important' },
  { value: 'recall_count', label: 'Most recalled' },
];
const STATUSES = [
  { value: 'current', label: 'Current' },
  { value: 'forgotten', label: 'Forgotten' },
  { value: 'superseded', label: 'Superseded' },
  { value: 'erased', label: 'Erased' },
  { value: 'any', label: 'Any' },
];

/** The filters live in the address, so that coming back from a memory finds them as they were. */
function useFilters(): [Filters, (name: keyof Filters) => (value?: string | null) => void] {
  const [query, setQuery] = useSearchParams();
  const setter = (name: keyof Filters) => (value?: string | null) => {
    const next = new URLSearchParams(query);
    if (value) next.set(name, value);
    else next.delete(name);
    setQuery(next, { replace: true });
  };
  return [Object.fromEntries(query), setter];
}

const NOTHING_YET = (
  <Empty icon={Brain} title="Nothing is remembered yet">
    Press Remember, or give a client a memory with <Code>engram connect</Code>.
  </Empty>
);
const NO_MATCH = (
  <Empty icon={SearchX} title="No memory matches">
    Choose another project, ring or status.
  </Empty>
);

/** Memoised, since the list renders again with each step of scrolling. */
const Row = memo(function Row({ memory, isRanked }: { memory: Listed; isRanked: boolean }): ReactNode {
  return (
    <MemorySummary
      memory={memory}
      aside={
        <Text c="dimmed" size="xs" ta="right" flex="none" visibleFrom={isRanked ? undefined : 'sm'}>
          importance {memory.importance.toFixed(2)}
          <br />
          {counted(memory.recall_count, 'recall')}
        </Text>
      }
    />
  );
});

export function LongTerm(): ReactNode {
  const [{ sort = 'recency', status = 'current', scope, project_id }, set] = useFilters();
  // Retired working memories are listed here too, or they could never be found and restored.
  const tier = status === 'current' ? 'long_term' : undefined;
  const pages = usePages('list_memories', 'memories', { limit: 100, sort, status, scope, project_id, tier });
  return (
    <Stack gap="sm">
      <SimpleGrid cols={{ base: 2, md: 4 }} spacing="xs" verticalSpacing={4}>
        <Select label="Sort" data={SORTS} allowDeselect={false} value={sort} onChange={set('sort')} />
        <ProjectPicker placeholder="Any" value={project_id} onChange={set('project_id')} />
        <Select
          label="Ring"
          placeholder="Any"
          data={RINGS}
          clearable
          value={scope ?? null}
          onChange={set('scope')}
        />
        <Select
          label="Status"
          data={STATUSES}
          allowDeselect={false}
          value={status}
          onChange={set('status')}
        />
      </SimpleGrid>
      <PagedList
        label="Memories"
        pages={pages}
        keyOf={({ memory_id }) => memory_id}
        empty={scope || project_id || status !== 'current' ? NO_MATCH : NOTHING_YET}
      >
        {(memory) => <Row memory={memory} isRanked={sort !== 'recency'} />}
      </PagedList>
    </Stack>
  );
}
