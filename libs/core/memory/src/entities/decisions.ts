import { conflict, invalidArgument, newId, notFound } from '#kernel';
import { entityNamed, type Entity } from '#ranking';
import type { Actor } from '#verbs';
import type { EntitiesMerged, MergeUndone } from './events.js';
import type { MergeRow } from './rows.js';

/** Why the live merges leave no room for this one, if they do not. */
export function obstacleToMerge(entity: Entity, into: Entity, live: MergeRow[]): string | undefined {
  const earlier = live.find((merge) => merge.entity.id === entity.id);
  if (earlier) return `This entity is already merged. Undo ${earlier.id} first.`;
  const targets = new Map(live.map((merge) => [merge.entity.id, merge.target.id]));
  for (let id: string | undefined = into.id; id; id = targets.get(id)) {
    if (id === entity.id) return 'These already are one entity. Name two different ones.';
  }
  return undefined;
}

export function aliasFor(name: string): Entity {
  if (name.startsWith('ent_')) throw notFound('entity', name);
  const alias = entityNamed(name);
  if (!alias) throw invalidArgument('entity holds no word. Give a name or an entity id.');
  return alias;
}

export function mergeEntities(actor: Actor, entity: Entity, into: Entity, live: MergeRow[]): EntitiesMerged {
  const obstacle = obstacleToMerge(entity, into, live);
  if (obstacle) throw conflict(obstacle);
  return {
    type: 'entities.merged',
    subject: newId('merge'),
    owner: actor.id,
    data: {},
    text: { entity, into },
  };
}

export const undoMerge = (merge: MergeRow): MergeUndone[] =>
  merge.undone ? [] : [{ type: 'entities.merge_undone', subject: merge.id, owner: merge.owner_id, data: {} }];
