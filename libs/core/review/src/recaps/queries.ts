import { queryRecords, type Sql } from '#event-log';
import { notFound, Refusal } from '#kernel';
import { demandEligible, demandPrincipal, demandSharingOn } from '#sharing';
import type { Scene } from '#verbs';
import { concerns, type Item, type Recap } from './recap.js';

export const PENDING_ITEMS = `FROM recap_items WHERE recap_id = r.id AND status = 'pending'`;

/** Oldest first. `where` is SQL over `recaps r`. */
export function selectRecaps(
  sql: Sql,
  where: string,
  parameters: unknown[],
  limit = 'ALL',
): Promise<Recap[]> {
  return queryRecords(
    sql,
    `SELECT r.*, author.name AS author_name, author.stopped AS author_stopped,
       (SELECT count(*) ${PENDING_ITEMS}) AS pending_count
     FROM recaps r, LATERAL (SELECT name, stopped FROM principals WHERE id = author_id) author
     WHERE ${where} ORDER BY revision LIMIT ${limit}`,
    parameters,
  );
}

export const itemsOf = (sql: Sql, recapId: string): Promise<Item[]> =>
  queryRecords(sql, 'SELECT * FROM recap_items WHERE recap_id = $1 ORDER BY revision', [recapId]);

/** A hand-off reaches its receiver only while sharing is on and they are eligible. */
async function demandCanReceive({ sql, actor }: Scene): Promise<void> {
  await demandSharingOn(sql);
  demandEligible(await demandPrincipal(sql, actor.id));
}

export async function demandRecap(scene: Scene, id: string): Promise<Recap> {
  const [recap] = await selectRecaps(scene.sql, 'id = $1', [id]);
  if (!recap || !concerns(scene.actor, recap)) throw notFound('recap', id);
  if (recap.author_id !== scene.actor.id) await demandCanReceive(scene);
  return recap;
}

/** Those that `demandRecap` would give. */
export async function onlyVisible(scene: Scene, recaps: Recap[]): Promise<Recap[]> {
  const mine = recaps.filter((recap) => concerns(scene.actor, recap));
  const authored = mine.filter(({ author_id }) => author_id === scene.actor.id);
  try {
    if (authored.length < mine.length) await demandCanReceive(scene);
    return mine;
  } catch (error) {
    if (error instanceof Refusal) return authored;
    throw error;
  }
}
