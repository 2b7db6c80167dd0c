import { queryRecords, type Sql } from '#event-log';
import type { Instant } from '#kernel';
import type { MemoryFacts } from './memory.js';
import { STATE_COLUMNS } from './state-columns.js';

/**
 * The state of an owner's memories as it was known at a time, by default now. It leaves out those that have not
 * changed since and have only one period of validity, because the search index already holds all there is to know.
 */
export const statesKnownAt = (sql: Sql, ownerId: string, knownAt?: Instant): Promise<MemoryFacts[]> =>
  queryRecords(
    sql,
    `SELECT id, owner_id, ${STATE_COLUMNS} FROM memories
     WHERE owner_id = $1 AND earlier_validity IS NOT NULL AND changed_at <= $2
     UNION ALL
     SELECT id, owner_id, ${STATE_COLUMNS} FROM past_states WHERE owner_id = $1 AND changed_at <= $2 AND until_at > $2`,
    [ownerId, knownAt ?? 'infinity'],
  );
