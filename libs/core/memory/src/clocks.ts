import type { Instant } from '#kernel';
import { Time } from '#verbs';
import type { Belief } from './events.js';
import { holdsAt } from './memory.js';

/** A view of the past. `valid_at` asks what held then, and `known_at` what Engram believed then. */
export interface Clocks {
  valid_at?: Instant;
  known_at?: Instant;
}

export const ValidAt = (): PropertyDecorator => Time({ optional: true, about: 'ISO 8601: what held then.' });
export const KnownAt = (): PropertyDecorator => Time({ optional: true, about: 'What was believed then.' });

export const everHeldAt = (belief: Belief, time: Instant): boolean =>
  [belief, ...(belief.earlier_validity ?? [])].some((validity) => holdsAt(validity, time));
