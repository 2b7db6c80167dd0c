import { insertRows, type Authored, type Listener, type Sql, type TextErased } from '#event-log';
import type { MemoriesRead } from './events.js';

/** For each principal, the ledger's revision when they last erased anything. */
export const erasuresProjection: Listener<TextErased> = {
  name: 'erasures',
  version: 1,
  tables: 'CREATE TABLE last_erasures (owner_id text PRIMARY KEY, revision bigint NOT NULL)',
  on: {
    'text.erased': (sql, events) =>
      insertRows(
        sql,
        'last_erasures',
        [...new Map(events.map(({ owner, revision }) => [owner, { owner_id: owner, revision }])).values()],
        'ON CONFLICT (owner_id) DO UPDATE SET revision = excluded.revision',
      ),
  },
};

/**
 * A read that its reader's erasure has overtaken loses its text, since what was erased can no longer be compared with it.
 * This runs under the usage stream's lock, which an erasure takes once it is in the ledger. So whichever node holds a
 * read, either the erasure is seen here, or the read is recorded in time for the erasure to find it.
 */
export async function withoutOvertakenText(
  sql: Sql,
  reads: Authored<MemoriesRead>[],
): Promise<Authored<MemoriesRead>[]> {
  const rows = await sql.query<{ owner_id: string; revision: number }[]>(
    'SELECT owner_id, revision FROM last_erasures WHERE owner_id = ANY($1)',
    [[...new Set(reads.map(({ owner }) => owner))]],
  );
  const erasedAt = new Map(rows.map(({ owner_id, revision }) => [owner_id, revision]));
  return reads.map((read) =>
    read.data.ledger_revision < (erasedAt.get(read.owner) ?? 0) ? { ...read, text: undefined } : read,
  );
}
