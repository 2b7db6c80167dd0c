import type { Instant } from '#kernel';
import type { Key } from './keys.js';

/** It holds from `valid_from`, included, to `valid_to`, excluded. With the two equal it is void: it never held. */
export interface Interval {
  valid_from: Instant;
  valid_to?: Instant;
}

export interface Challenge {
  nonce: string;
  expires_at: Instant;
}

export interface Binding extends Key, Interval {
  id: string;
  principal_id: string;
  recorded_at: Instant;
  /** When the present `valid_to` was recorded. */
  retired_at?: Instant;
  /** What was believed of its end before, oldest first, each until it was replaced. */
  earlier_ends?: { until: Instant; valid_to?: Instant; retired_at?: Instant }[];
  /** It was a quarantine that last ended it. */
  quarantined?: boolean;
  proven: boolean;
  proven_at?: Instant;
  challenge?: Challenge;
}

/** The binding as it was believed at that time, if it had been recorded. */
export function asKnownAt(binding: Binding, knownAt?: Instant): Binding | undefined {
  if (knownAt === undefined) return binding;
  if (knownAt < binding.recorded_at) return undefined;
  const { valid_to, retired_at } = binding.earlier_ends?.find(({ until }) => knownAt < until) ?? binding;
  const wasUnproven = binding.proven_at !== undefined && knownAt < binding.proven_at;
  return { ...binding, valid_to, retired_at, ...(wasUnproven && { proven: false, proven_at: undefined }) };
}

export const holdsAt = ({ valid_from, valid_to }: Interval, time: Instant): boolean =>
  valid_from <= time && (valid_to === undefined || time < valid_to);

export function overlap(a: Interval, b: Interval): boolean {
  const start = a.valid_from > b.valid_from ? a.valid_from : b.valid_from;
  return holdsAt(a, start) && holdsAt(b, start);
}

export const isBackdated = ({ valid_from, recorded_at }: Binding): boolean => valid_from < recorded_at;

export const BINDING_STATUSES = ['scheduled', 'live', 'retired', 'void'] as const;
export type BindingStatus = (typeof BINDING_STATUSES)[number];

export function statusOf(interval: Interval, time: Instant): BindingStatus {
  if (interval.valid_to === interval.valid_from) return 'void';
  if (time < interval.valid_from) return 'scheduled';
  return holdsAt(interval, time) ? 'live' : 'retired';
}

/** Who held a key at `validAt`, as believed at `knownAt` or else now. The bindings are all of one issuer. */
export const bindingAt = (
  bindings: Binding[],
  externalId: string,
  validAt: Instant,
  knownAt?: Instant,
): Binding | undefined =>
  bindings
    .filter(({ external_id }) => external_id === externalId)
    .map((binding) => asKnownAt(binding, knownAt))
    .find((binding) => binding && holdsAt(binding, validAt));
