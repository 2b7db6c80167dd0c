import { conflict, newId, type Instant } from '#kernel';
import { beliefChanged, endedBy, type BeliefChanged, type MemoryFacts, type Placement } from '#memory';
import type { ContradictionFound, ContradictionResolved, Decision } from './events.js';
import type { Contradiction } from './queries.js';

const agree = (a?: string, b?: string): boolean => a === undefined || b === undefined || a === b;

/** Whether two memories speak of one place. Those of two projects, contexts or tasks may differ freely. */
export function shareGround(a: Placement, b: Placement): boolean {
  const rings = [a.scope, b.scope];
  return (
    agree(a.project_id, b.project_id) &&
    (!rings.includes('task') || agree(a.task_id, b.task_id)) &&
    (rings.includes('user') || rings.includes('project') || agree(a.context_id, b.context_id))
  );
}

/** Both are believed, neither has run out, and there is a time at which both are said to hold. */
export function canClash(older: MemoryFacts, newer: MemoryFacts, now: Instant): boolean {
  const lasts = ({ status, valid_to }: MemoryFacts): boolean =>
    status === 'current' && (valid_to === undefined || (valid_to > now && valid_to > newer.valid_from));
  return lasts(older) && lasts(newer) && shareGround(older, newer);
}

/**
 * Whether the system may retire the older without its owner. Across rings it never may: the narrower can be an
 * exception to the wider. Nor may it for a statement that ends sooner, or has yet to begin.
 */
export const mayRetireUnasked = (
  older: MemoryFacts,
  newer: MemoryFacts,
  isSinglyGranted: boolean,
  now: Instant,
): boolean =>
  !isSinglyGranted &&
  older.scope === newer.scope &&
  (older.project_id === undefined || older.project_id === newer.project_id) &&
  newer.valid_from <= now &&
  (newer.valid_to === undefined || (older.valid_to !== undefined && older.valid_to <= newer.valid_to));

export type Successor = Pick<MemoryFacts, 'id' | 'valid_from'>;

/** Retires the older memory from when the newer begins. Its grants do not pass to the newer. */
export const superseded = (older: MemoryFacts, newer: Pick<Successor, 'valid_from'>): BeliefChanged =>
  beliefChanged('memory.superseded', older, { ...endedBy(older, newer.valid_from), status: 'superseded' });

/** A writer's own word is recorded like a finding, so that it is reported and undone in the same ways. */
export const replacement = (
  memory: MemoryFacts,
  successor: Successor,
): [ContradictionFound, BeliefChanged] => [
  {
    type: 'contradiction.found',
    subject: newId('contradiction'),
    owner: memory.owner_id,
    data: {
      retiring_id: memory.id,
      keeping_id: successor.id,
      tier: 'confident',
      retired: true,
      basis: 'replaces',
      awaits_review: false,
    },
  },
  superseded(memory, successor),
];

export interface Resolution {
  event?: ContradictionResolved;
  retires?: 'older' | 'newer';
  restoresOlder?: boolean;
}

const RETIRED_BY = { approve: 'older', keep_older: 'newer', reject: undefined } as const;

export function resolve({ id, owner_id, status }: Contradiction, decision: Decision): Resolution {
  const event: ContradictionResolved = {
    type: 'contradiction.resolved',
    subject: id,
    owner: owner_id,
    data: { decision },
  };
  const retires = RETIRED_BY[decision];
  switch (status) {
    case 'open':
      return { event, retires };
    case 'retired':
      return decision === 'approve' ? { event } : { event, retires, restoresOlder: true };
    case 'moot':
      throw conflict(
        `Contradiction ${id} is moot: one of its memories no longer holds. Nothing is left to decide.`,
      );
    case 'approved':
    case 'kept_older':
      if (decision === (status === 'approved' ? 'approve' : 'keep_older')) return {};
      throw conflict(
        `Contradiction ${id} was decided, which is final. Use revert_memory to bring the retired memory back.`,
      );
    default:
      if (decision === 'reject') return {};
      throw conflict(
        `Contradiction ${id} was ${status}, which is final. Use forget_memory to retire either memory.`,
      );
  }
}
