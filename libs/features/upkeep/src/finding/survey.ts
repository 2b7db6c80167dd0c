import { setImmediate as nextTurn } from 'node:timers/promises';
import { ownMemories } from '#memory';
import type { Scene } from '#verbs';

const SURVEYED_MEMORIES = 100_000;
const SURVEYED_CHARACTERS = 40_000_000;
const PAGE_ROWS = 1000;
const MAX_TEXT_BYTES = 2000;

/**
 * SQL for the memories that upkeep looks at, in a query whose `$1` is the present time. Imprints are left out because they
 * follow their article, and working memories because they wait for a consolidation.
 */
export const ELIGIBLE = `status = 'current' AND valid_from <= $1 AND article_id IS NULL AND tier = 'long_term'`;

export const UNEXPIRED = 'coalesce(valid_to > $1, true)';

export type Surveyed = [id: string, content: string, features: string];

interface Page {
  oldest?: number;
  rows?: Surveyed[];
}

/** Visits the caller's memories that hold now, newest first, a page at a time, so that other requests get their turn. */
export async function survey(scene: Scene, visit: (memory: Surveyed) => void): Promise<void> {
  let before: number | undefined = Number.MAX_SAFE_INTEGER;
  let characters = 0;
  for (let seen = 0; before !== undefined && seen < SURVEYED_MEMORIES; seen += PAGE_ROWS) {
    const [page]: Page[] = await ownMemories(scene).query<Page>(
      `SELECT min(revision) AS oldest, json_agg(json_build_array(id, content, features) ORDER BY revision DESC)
         FILTER (WHERE ${ELIGIBLE} AND ${UNEXPIRED} AND octet_length(content) <= ${MAX_TEXT_BYTES}) AS rows
       FROM (SELECT * FROM own_memories WHERE revision < $2
             ORDER BY revision DESC LIMIT ${PAGE_ROWS}) page`,
      [scene.now, before],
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
  const rows = await ownMemories(scene).query<Record<'id' | 'content' | 'features', string>>(
    `SELECT id, content, features FROM own_by_key WHERE id = ANY($2) AND ${ELIGIBLE} AND ${UNEXPIRED}`,
    [scene.now, ids],
  );
  return rows.map(({ id, content, features }) => [id, content, features]);
}
