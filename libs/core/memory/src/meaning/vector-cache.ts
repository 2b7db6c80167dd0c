import { DETECTOR_VERSION } from '#credentials';
import { queryRecords, type Sql } from '#event-log';
import type { Actor } from '#verbs';
import { withinPins } from '../visibility.js';

/**
 * A vector is keyed by the revision at which its memory was written. Each owner's memories are embedded in that
 * order, so the highest revision in the cache says what is left to do. A NULL vector marks a text that the model
 * refused, or was not given.
 */
export const embeddedUpTo = (owner: string, modelCondition: string): string =>
  `(SELECT coalesce(max(revision), 0) FROM vectors WHERE owner_id = ${owner} AND ${modelCondition})`;

const waiting = (owner: string, modelCondition: string): string =>
  `FROM memories WHERE owner_id = ${owner} AND revision > ${embeddedUpTo(owner, modelCondition)} AND content IS NOT NULL`;

/** What `dropUnredactedVectors` has left without a vector behind the highest revision. */
const gaps = (modelCondition: string): string =>
  `FROM memories m WHERE sensitive AND revision < ${embeddedUpTo('m.owner_id', modelCondition)} AND NOT EXISTS (
     SELECT 1 FROM vectors WHERE (owner_id, revision) = (m.owner_id, m.revision) AND ${modelCondition})`;

export interface Unembedded {
  owner_id: string;
  revision: number;
  title?: string;
  content: string;
  sensitive: boolean;
}

const UNEMBEDDED = 'owner_id, revision, title, content, sensitive';

export async function ownersWithWork(sql: Sql, model: string): Promise<string[]> {
  const rows = await sql.query<{ id: string }[]>(
    `SELECT p.id FROM principals p, LATERAL (SELECT 1 ${waiting('p.id', 'model = $1')} ORDER BY revision LIMIT 1) first`,
    [model],
  );
  return rows.map(({ id }) => id);
}

export function nextToEmbed(sql: Sql, ownerId: string, model: string, limit: number): Promise<Unembedded[]> {
  return queryRecords(sql, `SELECT ${UNEMBEDDED} ${waiting('$1', 'model = $2')} ORDER BY revision LIMIT $3`, [
    ownerId,
    model,
    limit,
  ]);
}

export const nextToEmbedAgain = (sql: Sql, model: string, limit: number): Promise<Unembedded[]> =>
  queryRecords(sql, `SELECT ${UNEMBEDDED} ${gaps('model = $1')} LIMIT $2`, [model, limit]);

/** While no model has loaded, its name is unknown, and a vector of any model counts. */
export async function countWaiting(
  sql: Sql,
  { id, token }: Actor,
  model: string | undefined,
): Promise<number> {
  const ofModel = '(model = $2 OR $2::text IS NULL)';
  const [{ count }] = await sql.query<{ count: number }[]>(
    `SELECT (SELECT count(*) ${waiting('$1', ofModel)} AND ${withinPins('$3')})
       + (SELECT count(*) ${gaps(ofModel)} AND owner_id = $1 AND ${withinPins('$3')}) AS count`,
    [id, model ?? null, token.projectIds ?? null],
  );
  return count;
}

/** A memory that was erased while it was being embedded gets none. The row lock makes an erasure wait its turn. */
export async function storeVectors(
  sql: Sql,
  ownerId: string,
  model: string,
  vectors: { revision: number; packed?: Uint8Array }[],
): Promise<void> {
  const rows = vectors.map(({ revision, packed }) => ({
    at: revision,
    hex: packed && Buffer.from(packed).toString('hex'),
  }));
  await sql.query(
    `INSERT INTO vectors
     SELECT owner_id, $2, revision, decode(hex, 'hex'), CASE WHEN sensitive THEN ${DETECTOR_VERSION} END
     FROM memories JOIN jsonb_to_recordset($3::jsonb) AS v (at bigint, hex text) ON at = revision
     WHERE owner_id = $1 AND revision = ANY($4::bigint[]) AND content IS NOT NULL FOR SHARE OF memories
     ON CONFLICT DO NOTHING`,
    [ownerId, model, JSON.stringify(rows), rows.map(({ at }) => at)],
  );
}

export async function dropVectors(sql: Sql, memoryIds: string[]): Promise<void> {
  await sql.query(
    'DELETE FROM vectors v USING memories m WHERE m.id = ANY($1) AND (v.owner_id, v.revision) = (m.owner_id, m.revision)',
    [memoryIds],
  );
}

/** A vector outlives a rebuild, so it can have been made of a text in which no credential had yet been found. */
export async function dropUnredactedVectors(sql: Sql, sensitiveIds: string[]): Promise<void> {
  if (sensitiveIds.length === 0) return;
  await sql.query(
    `DELETE FROM vectors v USING memories m
     WHERE m.id = ANY($1) AND (v.owner_id, v.revision) = (m.owner_id, m.revision) AND redacted_by IS DISTINCT FROM $2`,
    [sensitiveIds, DETECTOR_VERSION],
  );
}

export async function dropOtherModels(sql: Sql, model: string): Promise<void> {
  await sql.query('DELETE FROM vectors WHERE model <> $1', [model]);
}
