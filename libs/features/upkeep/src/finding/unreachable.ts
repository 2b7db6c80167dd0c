import { queryRecords } from '#event-log';
import type { Instant } from '#kernel';
import { withinPins, type Grants, type MemoryFacts } from '#memory';
import { dayOf, identify, rowsToFetch, stampOf, type Finding, type Inquiry } from '../findings.js';
import { eligibility, ELIGIBLE, UNEXPIRED } from './survey.js';

type Row = MemoryFacts & { anchor: string; active_at: Instant; joined: boolean };

const JOINED = `coalesce(project_id IN (
  SELECT id FROM projects WHERE owner_id = $1 UNION ALL SELECT project_id FROM project_members WHERE user_id = $1), false)`;

/** The anchors of one ring that the caller has neither declared nor changed a memory under since $5. */
const idleAnchors = (ring: string, isOneMemory: boolean): string => `
  SELECT anchor, greatest(changed_at, declared_at) AS active_at
  FROM (SELECT ${ring}_id AS anchor, max(changed_at) AS changed_at FROM memories
        WHERE owner_id = $1 AND ${withinPins('$2')} AND ${ring}_id IS NOT NULL
          ${isOneMemory ? `AND ${ring}_id = (SELECT ${ring}_id FROM memories WHERE id = $4)` : 'AND $4::text IS NULL'}
          ${ring === 'project' ? `AND NOT ${JOINED}` : ''}
        GROUP BY 1) written
    LEFT JOIN (SELECT anchor, declared_at FROM declared_anchors WHERE reader_id = $1 AND ring = '${ring}') d USING (anchor)
  WHERE greatest(changed_at, declared_at) <= $5`;

function findingOf(memory: Row, grants: Grants): Finding {
  const { id, scope, anchor, active_at } = memory;
  const ring = memory.joined ? 'project' : 'user';
  const audience = grants.covering({ ...memory, scope: ring });
  const readers = [...new Set(audience.map(({ grantee_id }) => grantee_id))].sort();
  const place =
    ring === 'user' ? 'the user ring, where it is always in reach' : `the ring of ${memory.project_id}`;
  const seenBy =
    readers.length > 0 ? `Through your grants, ${readers.join(', ')} would` : 'Nobody else would';
  const departure = scope === 'project' ? ', of which you are not a member,' : '';
  return {
    ...identify('unreachable', [id], stampOf([active_at, ring, audience.map((grant) => grant.id).sort()])),
    detail: `It is in the ring of ${scope} ${JSON.stringify(anchor)}${departure} and you have not declared that since ${dayOf(active_at)}.`,
    remedy: { action: 'rescope', ring, description: `Move ${id} to ${place}. ${seenBy} see it.` },
  };
}

/** Left out are a memory that is lent to a task, and one whose text the wider ring already holds: that is a duplicate. */
export async function findUnreachable(
  inquiry: Inquiry,
  idleSince: Instant,
  only?: string,
): Promise<Finding[]> {
  const found: Finding[] = [];
  for (const ring of ['task', 'context', 'project']) {
    const rows = await queryRecords<Row>(
      inquiry.scene.sql,
      `WITH idle AS MATERIALIZED (${idleAnchors(ring, only !== undefined)}),
       stranded AS MATERIALIZED (
         SELECT id, owner_id, status, scope, task_id, context_id, project_id, content_hash, anchor, active_at,
           ${JOINED} AS joined
         FROM idle JOIN memories ON ${ring}_id = anchor
         WHERE ${ELIGIBLE} AND ${UNEXPIRED} AND scope = '${ring}' AND lent_to IS NULL AND ($4 IS NULL OR id = $4)
         ORDER BY revision LIMIT $6)
       SELECT * FROM stranded s WHERE NOT EXISTS (
         SELECT 1 FROM (SELECT * FROM memories WHERE content_hash = s.content_hash OFFSET 0) twin
         WHERE owner_id = $1 AND status = 'current' AND valid_from <= $3 AND valid_to IS NULL
           AND scope = CASE WHEN s.joined THEN 'project' ELSE 'user' END
           AND (task_id, context_id, project_id) IS NOT DISTINCT FROM (s.task_id, s.context_id, s.project_id))`,
      [...eligibility(inquiry.scene), only ?? null, idleSince, rowsToFetch(inquiry)],
    );
    found.push(...rows.map((row) => findingOf(row, inquiry.grants)));
  }
  return found;
}
