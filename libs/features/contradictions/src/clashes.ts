import type { NewEvent } from '#event-log';
import type { Instant } from '#kernel';
import {
  beliefChanged,
  beliefOf,
  type Belief,
  type MemoryFacts,
  type StoredMemory,
  type Twins,
} from '#memory';
import { resolve } from './decisions.js';
import { statesEndOf } from './ending/ending.js';
import type { ContradictionReopened } from './events.js';
import type { Contradiction } from './queries.js';

/** A memory that an earlier release retired only because a newer one differed. */
export interface Casualty {
  contradiction: Contradiction;
  older: StoredMemory;
  newer: StoredMemory;
  /** What was believed of the older until then. */
  lastHeld: Belief;
  otherVersions: MemoryFacts[];
  isQuarantined: boolean;
}

export interface Review {
  events: NewEvent[];
  restored: MemoryFacts[];
  leftRetired: string[];
}

function hasOtherCause({ older, newer, otherVersions, isQuarantined }: Casualty): boolean {
  const heldSince = ({ status, valid_to = '' }: MemoryFacts): boolean =>
    status === 'current' || valid_to > (older.valid_to as Instant);
  return (
    isQuarantined || otherVersions.some(heldSince) || statesEndOf(older.content ?? '', newer.content ?? '')
  );
}

/**
 * Restoring makes each as it would be had it never been retired: it keeps its dates, and the pair is flagged. One
 * stays retired if something besides the clash speaks for that, or if its text has been remembered again.
 */
export function reviewClashes(casualties: Casualty[], restores: boolean, twins: Twins): Review {
  const review: Review = { events: [], restored: [], leftRetired: [] };
  for (const casualty of casualties) {
    const { contradiction, older, lastHeld } = casualty;
    const restored = { ...older, ...beliefOf(lastHeld) };
    const isBack = review.restored.some(({ lineage_id }) => lineage_id === older.lineage_id);
    if (!restores || isBack || hasOtherCause(casualty) || twins.of(restored)) {
      review.events.push(resolve(contradiction, 'approve').event as NewEvent);
      review.leftRetired.push(older.id);
      continue;
    }
    const reopened: ContradictionReopened = {
      type: 'contradiction.reopened',
      subject: contradiction.id,
      owner: contradiction.owner_id,
      data: {},
    };
    twins.add(restored);
    review.events.push(reopened, beliefChanged('memory.restored', older, beliefOf(lastHeld)));
    review.restored.push(restored);
  }
  return review;
}
