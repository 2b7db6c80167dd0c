import { insertRows, type Listener, type Recorded } from '#event-log';
import { later } from '#kernel';
import type { MemoriesRead } from './events.js';

interface UseRow {
  reader_id: string;
  memory_id: string;
  recall_count: number;
  last_recalled_at: string;
  changed_revision: number;
}

function tally(events: Recorded<MemoriesRead>[]): UseRow[] {
  const rows = new Map<string, UseRow>();
  for (const { owner, revision, data } of events.filter((event) => event.data.reinforce)) {
    for (const memoryId of data.memory_ids) {
      const before = rows.get(owner + memoryId);
      rows.set(owner + memoryId, {
        reader_id: owner,
        memory_id: memoryId,
        recall_count: (before?.recall_count ?? 0) + 1,
        last_recalled_at: later(data.read_at, before?.last_recalled_at ?? data.read_at),
        changed_revision: revision,
      });
    }
  }
  return [...rows.values()];
}

/** Counts the uses of a memory for each reader apart, so that a grantee's recalls never change the owner's ranking. */
export const usageProjection: Listener<MemoriesRead> = {
  name: 'usage',
  version: 1,
  tables: `
    CREATE TABLE memory_uses (
      reader_id text NOT NULL,
      memory_id text NOT NULL,
      recall_count integer NOT NULL,
      last_recalled_at timestamptz NOT NULL,
      changed_revision bigint NOT NULL,
      PRIMARY KEY (reader_id, memory_id)
    );
    CREATE INDEX ON memory_uses (reader_id, changed_revision)`,
  on: {
    'memories.read': (sql, events) =>
      insertRows(
        sql,
        'memory_uses',
        tally(events),
        `ON CONFLICT (reader_id, memory_id) DO UPDATE SET
           recall_count = memory_uses.recall_count + excluded.recall_count,
           last_recalled_at = greatest(memory_uses.last_recalled_at, excluded.last_recalled_at),
           changed_revision = excluded.changed_revision`,
      ),
  },
};
