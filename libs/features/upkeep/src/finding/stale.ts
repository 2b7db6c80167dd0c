import type { Instant } from '#kernel';
import { ownMemories, type MemoryFacts } from '#memory';
import { MEMORY_USES } from '#usage';
import { dayOf, identify, rowsToFetch, stampOf, type Finding, type Inquiry } from '../findings.js';
import { ELIGIBLE, UNEXPIRED } from './survey.js';

/** What its writer marked as this important is worth keeping for the rare day on which it is needed. */
const IMPORTANT = 0.8;

type Row = MemoryFacts & { touched_at: Instant; expired: boolean };

const findingOf = ({ id, touched_at, expired, valid_to = '' }: Row): Finding => ({
  ...identify('stale', [id], stampOf([touched_at])),
  detail: expired
    ? `It stopped holding on ${dayOf(valid_to)}.`
    : `You have not recalled or changed it since ${dayOf(touched_at)}.`,
  remedy: { action: 'forget', description: `Forget ${id}. Its history stays.` },
});

/** The owner cannot tell how much others use what is shared, so a memory under a grant never counts as unused. */
export async function findStale(inquiry: Inquiry, unusedSince: Instant, only?: string[]): Promise<Finding[]> {
  const granted = (anchor: 'memory_id' | 'context_id' | 'project_id'): string[] =>
    inquiry.grants.all.flatMap((grant) => grant[anchor] ?? []);
  const rows = await ownMemories(inquiry.scene).query<Row>(
    `SELECT id, valid_to, NOT ${UNEXPIRED} AS expired, greatest(changed_at, last_recalled_at) AS touched_at
     FROM own_memories LEFT JOIN ${MEMORY_USES} u ON reader_id = $2 AND memory_id = id
     WHERE ${ELIGIBLE} AND ${only ? 'id = ANY($3)' : '$3::text[] IS NULL'} AND (
       valid_to <= $1
       OR changed_at <= $4 AND valid_from <= $4 AND coalesce(last_recalled_at <= $4, true) AND importance < ${IMPORTANT}
         AND (scope = 'task' OR (id = ANY($5) OR context_id = ANY($6) OR project_id = ANY($7)) IS NOT TRUE))
     ORDER BY revision LIMIT $8`,
    [
      inquiry.scene.now,
      inquiry.scene.actor.id,
      only ?? null,
      unusedSince,
      granted('memory_id'),
      granted('context_id'),
      granted('project_id'),
      rowsToFetch(inquiry),
    ],
  );
  return rows.map(findingOf);
}
