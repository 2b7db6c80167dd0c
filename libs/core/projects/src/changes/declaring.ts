import { holds, type Scene } from '#verbs';
import type { ChangeAnswered } from '../events.js';
import { changeAnswered, type Change } from './decisions.js';
import { poolChangeId } from './ids.js';
import { declinedRepositories, hasUnanswered, routesAround } from './queries.js';
import { changesAmong } from './routes.js';

async function waitingRoutes({ sql, actor }: Scene, projectId: string): Promise<Change[]> {
  const declined = await declinedRepositories(sql, actor.id);
  return changesAmong(await routesAround(sql, [actor.id])).filter(
    ({ project_id, answer, repository }) =>
      project_id === projectId && !answer && !declined.includes(repository),
  );
}

async function waitingPools({ sql, actor }: Scene, projectId: string): Promise<Change[]> {
  const pools = await sql.query<{ id: string }[]>(
    `SELECT id FROM pools pool WHERE project_ids @> ARRAY[$1] AND NOT dissolved AND owner_id <> ALL($3)
       AND NOT EXISTS (
         SELECT 1 FROM pool_answers JOIN pools answered ON answered.id = pool_id
         WHERE user_id = $2 AND (answer = 'accepted' AND answered.id = pool.id
           OR answer = 'declined' AND answered.project_ids && pool.project_ids))
     ORDER BY revision`,
    [projectId, actor.id, [actor.id, ...actor.ownerIds]],
  );
  return pools.map(({ id }) => ({ id: poolChangeId(id, actor.id), user_id: actor.id, pool_id: id }));
}

/**
 * What a write accepts by naming a project's id: all that waits there, if the token could accept it in the inbox. It
 * leaves whatever resembles a change that was declined, or a lead could get round that answer by asking in another way.
 */
export async function acceptedByDeclaring(scene: Scene, projectId: string): Promise<ChangeAnswered[]> {
  const mayAccept = holds(scene.actor, 'write_account') && holds(scene.actor, 'share');
  if (!mayAccept || !(await hasUnanswered(scene, projectId))) return [];
  const waiting = [...(await waitingRoutes(scene, projectId)), ...(await waitingPools(scene, projectId))];
  return waiting.map((change) => changeAnswered(change, 'accepted', true));
}
