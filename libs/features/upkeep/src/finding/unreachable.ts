import type { Instant } from '#kernel';
import { ownMemories, type Grants, type MemoryFacts } from '#memory';
import { projectIdsOf } from '#projects';
import { dayOf, identify, rowsToFetch, stampOf, type Finding, type Inquiry } from '../findings.js';
import { ELIGIBLE, UNEXPIRED } from './survey.js';

type Row = MemoryFacts & { anchor: string; active_at: Instant; joined: boolean };

/** `$3` has the projects that the caller owns or is a member of. */
const JOINED = 'coalesce(project_id IN (SELECT unnest($3::text[])), false)';

/** The anchors of one ring that the caller has neither declared nor changed a memory under since $5. */
const idleAnchors = (ring: string, isOneMemory: boolean): string => `
  SELECT anchor, greatest(changed_at, declared_at) AS active_at
  FROM (SELECT ${ring}_id AS anchor, max(changed_at) AS changed_at FROM own_memories
        WHERE ${ring}_id IS NOT NULL
          ${isOneMemory ? `AND ${ring}_id = (SELECT ${ring}_id FROM own_by_key WHERE id = $4)` : 'AND $4::text IS NULL'}
          ${ring === 'project' ? `AND NOT ${JOINED}` : ''}
        GROUP BY 1) written
    LEFT JOIN (SELECT anchor, declared_at FROM declared_anchors WHERE reader_id = $2 AND ring = '${ring}') d USING (anchor)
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
  const { scene } = inquiry;
  const joined = await projectIdsOf(scene.sql, [scene.actor.id]);
  const found: Finding[] = [];
  for (const ring of ['task', 'context', 'project']) {
    const rows = await ownMemories(scene).query<Row>(
      `WITH idle AS MATERIALIZED (${idleAnchors(ring, only !== undefined)}),
       stranded AS MATERIALIZED (
         SELECT id, owner_id, status, scope, task_id, context_id, project_id, content_hash, anchor, active_at,
           ${JOINED} AS joined
         FROM idle JOIN own_memories ON ${ring}_id = anchor
         WHERE ${ELIGIBLE} AND ${UNEXPIRED} AND scope = '${ring}' AND lent_to IS NULL AND ($4 IS NULL OR id = $4)
         ORDER BY revision LIMIT $6)
       SELECT * FROM stranded s WHERE NOT EXISTS (
         SELECT 1 FROM (SELECT * FROM own_by_key WHERE content_hash = s.content_hash OFFSET 0) twin
         WHERE status = 'current' AND valid_from <= $1 AND valid_to IS NULL
           AND scope = CASE WHEN s.joined THEN 'project' ELSE 'user' END
           AND (task_id, context_id, project_id) IS NOT DISTINCT FROM (s.task_id, s.context_id, s.project_id))`,
      [scene.now, scene.actor.id, joined, only ?? null, idleSince, rowsToFetch(inquiry)],
    );
    found.push(...rows.map((row) => findingOf(row, inquiry.grants)));
  }
  return found;
}
