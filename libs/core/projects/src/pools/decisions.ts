import { forbidden, invalidArgument, newId } from '#kernel';
import { demand, type Actor } from '#verbs';
import type { PoolCreated, PoolDissolved } from '../events.js';
import type { PoolRow, ProjectRow } from '../rows.js';

export function createPool(actor: Actor, projects: ProjectRow[], name?: string): PoolCreated {
  demand(actor, 'share');
  if (projects.length < 2)
    throw invalidArgument('A pool needs two different projects. Add one to project_ids.');
  const foreign = projects.find(({ owner_id }) => owner_id !== actor.id);
  if (foreign) throw forbidden(`Only its owner can pool ${foreign.id}. Leave it out.`);
  return {
    type: 'pool.created',
    subject: newId('pool'),
    owner: actor.id,
    data: { project_ids: projects.map(({ id }) => id) },
    text: { name },
  };
}

export const dissolvePool = (pool: PoolRow): PoolDissolved[] =>
  pool.dissolved ? [] : [{ type: 'pool.dissolved', subject: pool.id, owner: pool.owner_id, data: {} }];
