import { DETECTOR_VERSION } from '#credentials';
import type { Sql } from '#event-log';
import type { Actor } from '#verbs';
import { withinPins } from '#identity';

/**
 * A vector is keyed by the revision at which its memory was written. Each owner's memories are embedded in that
 * order, so the highest revision in the cache says what is left to do. A NULL vector marks a text that the model
 * refused, or was not given.
 */
const embeddedUpTo = (owner: string, modelCondition: string): string =>
  `(SELECT coalesce(max(revision), 0) FROM vectors WHERE owner_id = ${owner} AND ${modelCondition})`;

/** The owner's memories that come after the last one to be embedded. */
export const waiting = (owner: string, modelCondition: string): string =>
  `FROM memories WHERE owner_id = ${owner} AND revision > ${embeddedUpTo(owner, modelCondition)} AND content IS NOT NULL`;

/** The earlier memories that have no vector, because `dropUnredactedVectors` has deleted it. */
export const gaps = (modelCondition: string): string =>
  `FROM memories m WHERE sensitive AND content IS NOT NULL AND revision < ${embeddedUpTo('m.owner_id', modelCondition)} AND NOT EXISTS (
     SELECT 1 FROM vectors WHERE (owner_id, revision) = (m.owner_id, m.revision) AND ${modelCondition})`;

/** How many of the caller's memories lack a vector. Until a model has loaded, a vector of any model counts. */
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

const PAGE_ROWS = 2000;

interface VectorPage {
  embedded_up_to: number;
  revisions: number[] | null;
  joined: string | null;
}

/** Hands over the vectors of the owner's memories at these revisions, and returns those that are still to come. */
export async function feedVectors(
  sql: Sql,
  { ownerId, model }: { ownerId: string; model: string },
  wanted: number[],
  take: (revision: number, packed: Uint8Array) => void,
): Promise<number[]> {
  wanted.sort((a, b) => a - b);
  for (let start = 0; start < wanted.length; start += PAGE_ROWS) {
    const asked = wanted.slice(start, start + PAGE_ROWS);
    // One string for the page: decoding a bytea for each row costs the embedded database several times more.
    const [page] = await sql.query<VectorPage[]>(
      `SELECT ${embeddedUpTo('$1', 'model = $2')} AS embedded_up_to,
         json_agg(revision) AS revisions, encode(string_agg(vector, ''), 'base64') AS joined
       FROM vectors WHERE owner_id = $1 AND model = $2 AND revision = ANY($3::bigint[]) AND vector IS NOT NULL`,
      [ownerId, model, asked],
    );
    const joined = Buffer.from(page.joined ?? '', 'base64');
    page.revisions?.forEach((revision, at, { length }) => {
      const bytes = joined.length / length;
      take(revision, joined.subarray(at * bytes, (at + 1) * bytes));
    });
    if (page.embedded_up_to < asked[asked.length - 1])
      return wanted.filter((revision) => revision > page.embedded_up_to);
  }
  return [];
}
