import { sortBy } from 'es-toolkit';
import { queryRecords, type Author, type NewEvent } from '#event-log';
import type { Instant } from '#kernel';
import { withinPins, type GrantSource, type MemoryFacts } from '#memory';
import type { Scene } from '#verbs';
import { promote, type Candidate, type Permission, type Tally } from './decisions.js';

const BATCH_MEMORIES = 500;
const KEPT_IMPORTANCE = 0.5;

/** For a query over `memories m`: it is important enough, or its owner has had a use for it. */
export const WORTH_KEEPING = `m.tier = 'working' AND m.status = 'current' AND m.scope <> 'task' AND (
  m.importance >= ${KEPT_IMPORTANCE}
  OR EXISTS (SELECT 1 FROM memory_uses WHERE reader_id = m.owner_id AND memory_id = m.id))`;

const FACTS =
  'm.id, m.owner_id, m.status, m.scope, m.task_id, m.context_id, m.project_id, m.content_hash, m.sensitive, m.valid_from';

export interface Run extends Permission {
  ownerId: string;
  pins?: string[];
  contextIds?: string[];
  recordedBefore?: Instant;
}

export interface Batch {
  events: (NewEvent & Pick<Author, 'causation'>)[];
  /** `next` is the revision after which to go on, if there may be more. */
  result: Tally & { next?: number };
}

/** Under the lock. Each event names the memory's writer, so that a quarantine of that token follows it. */
export async function decideBatch(
  { sql, now }: Pick<Scene, 'sql' | 'now'>,
  grants: GrantSource,
  run: Run,
  afterRevision: number,
): Promise<Batch> {
  const { ownerId, pins = null, contextIds = null, recordedBefore = 'infinity' } = run;
  const candidates = await queryRecords<Candidate>(
    sql,
    `SELECT ${FACTS}, m.revision, m.credential,
       EXISTS (SELECT 1 FROM tokens WHERE id = m.credential AND project_ids IS NOT NULL) AS is_by_pinned_token
     FROM memories m WHERE owner_id = $1 AND revision > $2 AND ${WORTH_KEEPING} AND ${withinPins('$3')}
       AND ($4::text[] IS NULL OR context_id = ANY($4)) AND recorded_at < $5
     ORDER BY revision LIMIT ${BATCH_MEMORIES}`,
    [ownerId, afterRevision, pins, contextIds, recordedBefore],
  );
  const longTerm = await queryRecords<MemoryFacts>(
    sql,
    `WITH same AS MATERIALIZED (SELECT * FROM memories WHERE content_hash = ANY($2))
     SELECT ${FACTS} FROM same m WHERE owner_id = $1 AND tier = 'long_term' AND status = 'current'
       AND valid_to IS NULL AND ${withinPins('$3')}`,
    [ownerId, candidates.map(({ content_hash }) => content_hash), pins],
  );
  const { standing } = await grants.by({ sql, now, actor: { id: ownerId } });
  const { promotions, tally } = promote(candidates, longTerm, standing, run);
  return {
    // Events of one type are projected in bulk.
    events: sortBy(promotions, [({ type }) => Number(type === 'memory.promoted')]).map(
      ({ writer, ...event }) => ({
        ...event,
        causation: { verb: 'consolidate', credentials: [writer] },
      }),
    ),
    result: { ...tally, next: candidates[BATCH_MEMORIES - 1]?.revision },
  };
}
