import { later, type Instant } from '#kernel';
import type { Belief, BeliefChanged, Validity } from './events.js';
import type { MemoryFacts } from './memory.js';

export const beliefOf = ({ status, valid_from, valid_to, earlier_validity }: Belief): Belief => ({
  status,
  valid_from,
  valid_to,
  earlier_validity,
});

/** Cuts an interval short at `end`. It never lengthens one, and one that had not begun becomes empty. */
const endBy = ({ valid_from, valid_to }: Validity, end: Instant): Validity => ({
  valid_from,
  valid_to: valid_to !== undefined && valid_to < end ? valid_to : later(end, valid_from),
});

function nonEmpty(intervals: Validity[]): Validity[] | undefined {
  const kept = intervals.filter(({ valid_from, valid_to }) => valid_from !== valid_to);
  return kept.length > 0 ? kept : undefined;
}

/** The same belief, holding at no time from `end` on. */
export const endedBy = (belief: Belief, end: Instant): Belief => ({
  status: belief.status,
  ...endBy(belief, end),
  earlier_validity: nonEmpty((belief.earlier_validity ?? []).map((interval) => endBy(interval, end))),
});

/** Makes a belief current again over `validity`, and keeps the earlier times in which it held. */
export function resumed(belief: Belief, validity: Validity): Belief {
  const { valid_from, valid_to, earlier_validity = [] } = endedBy(belief, validity.valid_from);
  return {
    status: 'current',
    ...validity,
    earlier_validity: nonEmpty([...earlier_validity, { valid_from, valid_to }]),
  };
}

export const beliefChanged = (
  type: BeliefChanged['type'],
  memory: MemoryFacts,
  belief: Belief,
  reason?: string,
): BeliefChanged => ({
  type,
  subject: memory.id,
  owner: memory.owner_id,
  data: { ...belief, was: beliefOf(memory) },
  text: reason === undefined ? undefined : { reason },
});

export const forgotten = (memory: MemoryFacts, end: Instant, reason?: string): BeliefChanged =>
  beliefChanged('memory.forgotten', memory, { ...endedBy(memory, end), status: 'forgotten' }, reason);
