import type { Actor } from '#verbs';
import type { Standing } from './memory.js';
import type { Ring } from './rings.js';

/** What a caller declares on a read. */
export interface Situation {
  task_id?: string;
  context_id?: string;
  /** One repository can stand for several projects. */
  project_ids: string[];
}

export interface Viewer {
  actor: Actor;
  situation: Situation;
}

export interface Access {
  via: 'own';
  /** The rings through which the memory is in reach. Empty for one that the situation does not reach. */
  rings: Ring[];
}

export const isOwn = (actor: Actor, memory: Standing): boolean => memory.owner_id === actor.id;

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

/** The one rule of who sees a memory, behind every read path. Undefined means that it does not exist for them. */
export function accessTo(memory: Standing, { actor, situation }: Viewer): Access | undefined {
  if (!isOwn(actor, memory)) return undefined;
  const rings = inReach(memory, situation) ? [memory.scope] : [];
  if (situation.task_id !== undefined && memory.lent_to?.includes(situation.task_id)) rings.push('task');
  return { via: 'own', rings };
}
