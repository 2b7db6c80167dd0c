import type { NewEvent, Recorded } from '#event-log';
import type { Instant } from '#kernel';
import type { Report } from './report.js';

/** Whose events a quarantine covers, and from when. */
export interface Cover {
  credentials: string[];
  since?: Instant;
}

/** The first event of a quarantine's commit, which the reversals follow. Its owner is the token's principal. */
export type QuarantineImposed = NewEvent<'quarantine.imposed', Cover & { token_id: string; report: Report }>;

export type QuarantineUndone = NewEvent<'quarantine.undone', { report: Report }>;

export type QuarantineEvent = QuarantineImposed | QuarantineUndone;

type Act = Pick<Recorded, 'recorded_at' | 'credential'> & { causation?: Recorded['causation'] };

/** Tells the events that one of the credentials wrote in that time, or that the system wrote because of one. */
export function coveredBy({ credentials, since = '' }: Cover): (event: Act) => boolean {
  const covered = new Set(credentials);
  return ({ recorded_at, credential, causation }) =>
    recorded_at >= since && [credential, ...(causation?.credentials ?? [])].some((each) => covered.has(each));
}
