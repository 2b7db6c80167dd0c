import type { NewEvent } from '#event-log';
import type { Instant } from '#kernel';
import type { Challenge } from './binding.js';
import type { Key } from './keys.js';

/** The owner of each of these events is the principal whose key it is. */
export type BindingCreated = NewEvent<'binding.created', Key & { valid_from: Instant }>;

/** A retirement brings the end forward. A reinstatement, by the undoing of a quarantine, puts it back. */
export type BindingEndMoved = NewEvent<
  'binding.retired' | 'binding.reinstated',
  { valid_to?: Instant; was: { valid_to?: Instant } }
>;

export type BindingChallenged = NewEvent<'binding.challenged', Challenge>;

/** With the binding, this is enough to rebuild the signed event and verify it again. */
export type BindingProven = NewEvent<'binding.proven', Challenge & { created_at: number; sig: string }>;

export type BindingEvent = BindingCreated | BindingEndMoved | BindingChallenged | BindingProven;
