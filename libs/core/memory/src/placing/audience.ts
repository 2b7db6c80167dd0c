import { demand, Nested, Notice, ObjectList, Text, type Actor } from '#verbs';
import type { MemoryEvent } from '../events.js';
import { recallWith, type Grants } from '../grants.js';
import type { MemoryFacts } from '../memory.js';
import { declarationFor, RINGS, type Placement } from '../rings.js';
import { Memory } from '../views.js';

export class RecallWith {
  @Text({ optional: true }) context_id?: string;
  @Text({ optional: true }) active_project_id?: string;
}

export class AudienceMember {
  @Text() user_id!: string;
  @Text() grant_id!: string;
  @Nested(RecallWith, { about: 'What they have to declare.' }) recall_with!: RecallWith;
}

export class Rescoped extends Memory {
  @ObjectList(AudienceMember, { about: 'Who can now see it through a grant.' }) audience!: AudienceMember[];
  @Notice() notice?: string;
}

export const audienceOf = (memory: MemoryFacts, live: Grants): AudienceMember[] =>
  live.covering(memory).map((grant) => ({
    user_id: grant.grantee_id,
    grant_id: grant.id,
    recall_with: recallWith(grant, memory),
  }));

const reachesNoFurther = (before: Placement, after: Placement): boolean =>
  RINGS.indexOf(after.scope) < RINGS.indexOf(before.scope) ||
  JSON.stringify(declarationFor(after)) === JSON.stringify(declarationFor(before));

/** A move that shows a memory under another grant, or in more situations, is an act of sharing. */
export function demandRightToWiden(
  actor: Actor,
  moved: MemoryFacts[],
  events: MemoryEvent[],
  standing: Grants,
): void {
  const byId = new Map(moved.map((memory) => [memory.id, memory]));
  for (const event of events) {
    const before = byId.get(event.subject);
    if (event.type !== 'memory.rescoped' || !before) continue;
    const after = { ...before, ...event.data };
    const earlier = reachesNoFurther(before, after) ? standing.covering(before) : [];
    if (standing.covering(after).some((grant) => !earlier.includes(grant))) demand(actor, 'share');
  }
}
