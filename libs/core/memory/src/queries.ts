import { queryRecords, type Sql } from '#event-log';
import { forbidden, notFound } from '#kernel';
import type { Scene } from '#verbs';
import type { MemoryFacts, StoredMemory } from './memory.js';
import { STATE_COLUMNS } from './state-columns.js';
import type { Anchors } from './rings.js';
import { Twins } from './twins.js';
import { isOwn, withinPins } from './visibility.js';

const FACTS = `id, owner_id, lineage_id, content_hash, sensitive, provenance, ${STATE_COLUMNS}`;

/** What no change of state touches, for a query over `memories m`. */
export const FIXED_COLUMNS = `
  m.id, m.owner_id, m.content, m.title, m.source_agent, m.features, m.importance, m.recorded_at, m.credential,
  m.provenance, m.source_event_id, m.article_id, m.lineage_id, m.revises, m.stated_valid_to, m.content_hash, m.sensitive`;

export const TEXT_COLUMNS = `${FIXED_COLUMNS}, (SELECT name FROM tokens WHERE tokens.id = m.credential) AS credential_name`;

function inOrderOf<Row extends { id: string }>(ids: string[], rows: Row[]): (Row | undefined)[] {
  const byId = new Map(rows.map((row) => [row.id, row]));
  return ids.map((id) => byId.get(id));
}

/** By id. It judges no access. */
export async function loadFacts(sql: Sql, ids: string[]): Promise<Map<string, MemoryFacts>> {
  if (ids.length === 0) return new Map();
  const rows = await queryRecords<MemoryFacts>(sql, `SELECT ${FACTS} FROM memories WHERE id = ANY($1)`, [
    ids,
  ]);
  return new Map(rows.map((row) => [row.id, row]));
}

/** The caller's own memories, in the order of `ids`. Any other id is not found. */
export async function demandOwnFacts({ sql, actor }: Scene, ids: string[]): Promise<MemoryFacts[]> {
  const facts = await loadFacts(sql, ids);
  return ids.map((id) => {
    const memory = facts.get(id);
    if (!memory || !isOwn(actor, memory)) throw notFound('memory', id);
    return memory;
  });
}

/** Every version of a memory, oldest first. It judges no access. */
export const lineageOf = (sql: Sql, { lineage_id }: MemoryFacts): Promise<MemoryFacts[]> =>
  queryRecords(
    sql,
    `SELECT ${FACTS} FROM memories WHERE id = $1 OR lineage_id = $1 AND lineage_id <> id ORDER BY revision`,
    [lineage_id],
  );

/** Every version of each of these memories, with the revision that made it. It judges no access. */
export const lineagesOf = (sql: Sql, ids: string[]): Promise<(MemoryFacts & { revision: number })[]> =>
  queryRecords(
    sql,
    `WITH roots AS (SELECT array(SELECT lineage_id FROM memories WHERE id = ANY($1)) AS ids)
     SELECT ${FACTS}, revision FROM memories WHERE id = ANY((SELECT ids FROM roots)::text[])
     UNION ALL
     SELECT ${FACTS}, revision FROM memories WHERE lineage_id = ANY((SELECT ids FROM roots)::text[]) AND lineage_id <> id`,
    [ids],
  );

/** Anybody's current memories with one of these texts. It judges no access. */
export const currentWithText = (sql: Sql, contentHashes: string[]): Promise<MemoryFacts[]> =>
  queryRecords(sql, `SELECT ${FACTS} FROM memories WHERE content_hash = ANY($1) AND status = 'current'`, [
    contentHashes,
  ]);

/** One of the caller's own memories, with all its versions, for changing which of them holds. */
export async function demandOwnVersion(
  { sql, actor }: Scene,
  id: string,
): Promise<{ version: StoredMemory; lineage: MemoryFacts[] }> {
  const [version] = await loadMemories(sql, [id], LATEST);
  if (!version || !isOwn(actor, version)) throw notFound('memory', id);
  const lineage = await lineageOf(sql, version);
  if (lineage.some((other) => other.status === 'current' && !isOwn(actor, other))) {
    throw forbidden("This memory has moved beyond this token's projects. Use a token that is not pinned.");
  }
  return { version, lineage };
}

/** The caller's memories that hold now and were written in this task or context, but in no other project. */
export async function writtenIn(
  { sql, actor, now }: Scene,
  anchors: Anchors,
  { limit, withSensitive }: { limit: number; withSensitive: boolean },
): Promise<StoredMemory[]> {
  const column = anchors.task_id === undefined ? 'context_id' : 'task_id';
  const rows = await queryRecords<StoredMemory>(
    sql,
    `SELECT ${TEXT_COLUMNS}, ${STATE_COLUMNS} FROM memories m
     WHERE owner_id = $1 AND ${column} = $2 AND status = 'current' AND ${withinPins('$3')}
       AND valid_from <= $4 AND (valid_to IS NULL OR valid_to > $4)
       AND ($5::text IS NULL OR project_id IS NULL OR project_id = $5) AND ($7 OR NOT sensitive)
     ORDER BY revision LIMIT $6`,
    [
      actor.id,
      anchors[column],
      actor.token.projectIds ?? null,
      now,
      anchors.project_id ?? null,
      limit,
      withSensitive,
    ],
  );
  return rows.filter((memory) => isOwn(actor, memory));
}

/** The caller's current memories that have the text of any of these. */
export async function loadTwins(
  { sql, actor, now }: Scene,
  like: { content_hash?: string }[],
  counts: (memory: MemoryFacts) => boolean = () => true,
): Promise<Twins> {
  // An imprint stands in for nothing, since the next revision of its article may retire it.
  // Materialised, so that stale statistics cannot lead the planner to walk all of the owner's memories.
  const rows = await queryRecords<MemoryFacts>(
    sql,
    `WITH same AS MATERIALIZED (SELECT revision, article_id, ${FACTS} FROM memories WHERE content_hash = ANY($2))
     SELECT ${FACTS} FROM same WHERE owner_id = $1 AND status = 'current' AND article_id IS NULL ORDER BY revision`,
    [actor.id, like.flatMap((memory) => memory.content_hash ?? [])],
  );
  return new Twins(rows.filter(counts), now);
}

/** The caller's current notes of a task, and whatever is lent to it. */
export async function inTask({ sql, actor }: Scene, taskId: string): Promise<MemoryFacts[]> {
  const rows = await queryRecords<MemoryFacts>(
    sql,
    `SELECT ${FACTS} FROM memories WHERE owner_id = $1
       AND (task_id = $2 AND scope = 'task' AND status = 'current' OR lent_to IS NOT NULL AND $2 = ANY(lent_to))
     ORDER BY revision`,
    [actor.id, taskId],
  );
  return rows.filter((memory) => isOwn(actor, memory));
}

export const LATEST = Number.MAX_SAFE_INTEGER;

/** Memories as they stood at a revision of the ledger, in the order of `ids`. It judges no access. */
export async function loadMemories(sql: Sql, ids: string[], revision: number): Promise<StoredMemory[]> {
  if (ids.length === 0) return [];
  const rows = await queryRecords<StoredMemory>(
    sql,
    `SELECT ${TEXT_COLUMNS}, ${STATE_COLUMNS} FROM memories m WHERE id = ANY($1) AND changed_revision <= $2
     UNION ALL
     SELECT ${TEXT_COLUMNS}, past.* FROM memories m, LATERAL (
       SELECT ${STATE_COLUMNS} FROM past_states WHERE id = m.id AND changed_revision <= $2 AND until_revision > $2) past
     WHERE m.id = ANY($1) AND m.changed_revision > $2`,
    [ids, revision],
  );
  for (const row of rows) if (row.content === undefined) row.status = 'erased';
  return inOrderOf(ids, rows).filter((memory) => memory !== undefined);
}
