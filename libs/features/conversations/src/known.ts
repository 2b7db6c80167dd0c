import { contentHash, withinPins, type Anchors } from '#memory';
import type { Scene } from '#verbs';
import { NEVER_HELD } from './distilled-turns.js';
import type { Finding } from './distilling/finding.js';

/** Leaves out what the caller can already recall here, and what this context yielded before, even if since retired. */
export async function notStored<Found extends Finding>(
  { sql, actor }: Scene,
  findings: Found[],
  { context_id, project_id }: Anchors,
): Promise<Found[]> {
  const hashes = findings.map(({ content }) => contentHash(content));
  const rows = await sql.query<{ content_hash: string }[]>(
    `WITH same AS MATERIALIZED (SELECT * FROM memories WHERE content_hash = ANY($2))
     SELECT content_hash FROM same WHERE owner_id = $1 AND ${withinPins('$3')} AND (
       written_in_context = $4 AND scope <> 'task' AND NOT ${NEVER_HELD}
       OR status = 'current' AND valid_to IS NULL AND (scope = 'user' OR scope = 'project' AND project_id = $5))`,
    [actor.id, hashes, actor.token.projectIds ?? null, context_id ?? null, project_id ?? null],
  );
  const stored = new Set(rows.map(({ content_hash }) => content_hash));
  return findings.filter((_, index) => !stored.has(hashes[index]));
}

/** Leaves out what the caller was offered before, whatever became of it. */
export async function notProposed(
  { sql, actor }: Scene,
  findings: Finding[],
  { project_id }: Anchors,
): Promise<Finding[]> {
  const rows = await sql.query<{ content: string }[]>(
    `SELECT text->>'content' AS content FROM recaps JOIN recap_items ON recap_id = recaps.id
     WHERE author_id = $1 AND kind = 'inferred' AND (project_id IS NULL OR project_id = $2) AND text->>'content' = ANY($3)`,
    [actor.id, project_id ?? null, findings.map(({ content }) => content)],
  );
  const proposed = new Set(rows.map(({ content }) => content));
  return findings.filter(({ content }) => !proposed.has(content));
}
