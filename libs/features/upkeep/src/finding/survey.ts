import { setImmediate as nextTurn } from 'node:timers/promises';
import { withinPins } from '#memory';
import type { Scene } from '#verbs';

const SURVEYED_MEMORIES = 100_000;
const SURVEYED_CHARACTERS = 40_000_000;
const PAGE_ROWS = 1000;
const MAX_TEXT_BYTES = 2000;

/**
 * For a query over `memories`, with `eligibility` as its first parameters. Imprints follow their article, and working
 * memories wait for a consolidation.
 */
export const ELIGIBLE = `owner_id = $1 AND ${withinPins('$2')} AND status = 'current' AND valid_from <= $3
  AND article_id IS NULL AND tier = 'long_term'`;

export const UNEXPIRED = 'coalesce(valid_to > $3, true)';

export const eligibility = ({ actor, now }: Scene): unknown[] => [
  actor.id,
  actor.token.projectIds ?? null,
  now,
];

export type Surveyed = [id: string, content: string, features: string];

/** Visits the caller's memories that hold now, newest first, a page at a time, so that other requests get their turn. */
export async function survey(scene: Scene, visit: (memory: Surveyed) => void): Promise<void> {
  let before: number | null = Number.MAX_SAFE_INTEGER;
  let characters = 0;
  for (let seen = 0; before !== null && seen < SURVEYED_MEMORIES; seen += PAGE_ROWS) {
    const [page]: { oldest: number | null; rows: Surveyed[] | null }[] = await scene.sql.query(
      `SELECT min(revision) AS oldest, json_agg(json_build_array(id, content, features) ORDER BY revision DESC)
         FILTER (WHERE ${ELIGIBLE} AND ${UNEXPIRED} AND octet_length(content) <= ${MAX_TEXT_BYTES}) AS rows
       FROM (SELECT * FROM memories WHERE owner_id = $1 AND revision < $4 AND ${withinPins('$2')}
             ORDER BY revision DESC LIMIT ${PAGE_ROWS}) page`,
      [...eligibility(scene), before],
    );
    for (const memory of page.rows ?? []) {
      visit(memory);
      characters += memory[1].length;
    }
    if (characters >= SURVEYED_CHARACTERS) return;
    before = page.oldest;
    await nextTurn();
  }
}

/** Those of these memories that a survey would visit. */
export async function surveyOnly(scene: Scene, ids: string[]): Promise<Surveyed[]> {
  const rows = await scene.sql.query<Record<'id' | 'content' | 'features', string>[]>(
    `SELECT id, content, features FROM memories WHERE id = ANY($4) AND ${ELIGIBLE} AND ${UNEXPIRED}`,
    [...eligibility(scene), ids],
  );
  return rows.map(({ id, content, features }) => [id, content, features]);
}
