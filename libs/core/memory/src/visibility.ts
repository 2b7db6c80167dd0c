import { reaches, type Actor, type Scene } from '#verbs';
import type { Grant, Grants } from './grants.js';
import { holdsAt, type MemoryFacts, type Standing } from './memory.js';
import type { Ring } from './rings.js';

/** What a caller declares on a read. */
export interface Situation {
  task_id?: string;
  context_id?: string;
  /** The declared projects. A repository or a pool can make one declaration count for several. */
  project_ids: string[];
  /**
   * For each grantor who has not accepted all that joins those projects: the sets that count together for their
   * memories.
   */
  project_groups?: Record<string, string[][]>;
}

export interface Viewer {
  actor: Actor;
  situation: Situation;
  /** The live grants to the actor. */
  grants: Grants;
}

export interface Access {
  via: 'own' | 'shared';
  /** The rings through which the memory is in reach. Empty for one that the situation does not reach. */
  rings: Ring[];
}

export const isOwn = (actor: Actor, memory: Standing): boolean =>
  memory.owner_id === actor.id && reaches(actor, memory.project_id);

function inReach(memory: Standing, { task_id, context_id, project_ids }: Situation): boolean {
  switch (memory.scope) {
    case 'user':
      return true;
    case 'project':
      return memory.project_id !== undefined && project_ids.includes(memory.project_id);
    case 'context':
      return context_id !== undefined && memory.context_id === context_id;
    case 'task':
      return task_id !== undefined && memory.task_id === task_id;
  }
}

const applies = ({ bound_project_id, bound_context_id }: Grant, situation: Situation): boolean =>
  (bound_project_id === undefined || situation.project_ids.includes(bound_project_id)) &&
  (bound_context_id === undefined || situation.context_id === bound_context_id);

/** The live grants under which the viewer could see the memory, given the right situation. */
export const grantsOver = (memory: Standing, { actor, grants }: Pick<Viewer, 'actor' | 'grants'>): Grant[] =>
  reaches(actor, memory.project_id)
    ? grants.covering(memory).filter((grant) => reaches(actor, grant.bound_project_id))
    : [];

/** The one rule of who sees a memory, behind every read path. Undefined means that it does not exist for them. */
export function accessTo(memory: Standing, viewer: Viewer): Access | undefined {
  const { actor, situation } = viewer;
  if (!isOwn(actor, memory)) {
    // A lent memory needs both a live grant that applies here, and its own ring to be in reach.
    const isLentIn = (here: Situation): boolean =>
      inReach(memory, here) && grantsOver(memory, viewer).some((grant) => applies(grant, here));
    const groups = situation.project_groups?.[memory.owner_id];
    const isLent = groups
      ? groups.some((project_ids) => isLentIn({ ...situation, project_ids }))
      : isLentIn(situation);
    return isLent ? { via: 'shared', rings: [memory.scope] } : undefined;
  }
  const rings = inReach(memory, situation) ? [memory.scope] : [];
  if (situation.task_id !== undefined && memory.lent_to?.includes(situation.task_id)) rings.push('task');
  return { via: 'own', rings };
}

/** A viewer, whose situation is `any` where it is enough that some declaration would bring a lent memory into reach. */
export type Asker = Pick<Viewer, 'grants'> & { situation: Situation | 'any' };

/** Whether a caller may read a memory's text: it is their own, or it is lent to them and holds now. */
export function mayOpen(
  memory: MemoryFacts,
  { actor, now }: Pick<Scene, 'actor' | 'now'>,
  { grants, situation }: Asker,
): boolean {
  if (isOwn(actor, memory)) return true;
  if (!holdsAt(memory, now)) return false;
  return situation === 'any'
    ? grantsOver(memory, { actor, grants }).length > 0
    : accessTo(memory, { actor, grants, situation }) !== undefined;
}
