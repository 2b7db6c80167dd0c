import { chunk, uniq } from 'es-toolkit';
import type { Instant } from '#kernel';
import type { NewEvent, Recorded } from '../events.js';
import type { Sql } from '../sql.js';
import type { Reason } from './reasons.js';

/** A request to reverse a set of events. */
export interface UndoRequest {
  /** A quarantine only narrows access. Its undoing gives back what it took. */
  purpose: 'quarantine' | 'undo';
  restoresTokens: boolean;
  actor: { id: string; roles: string[] };
  now: Instant;
  /** The events to reverse. */
  targets: Recorded[];
  /** True of the targets, and of what other standing quarantines cover, which is nobody's later work. */
  isSuspect: (event: Recorded) => boolean;
  /** The targets and all other events about the same things, oldest first. */
  history: Recorded[];
}

/** All that an undoer decides from. */
export interface Docket<Facts = unknown> extends UndoRequest {
  /** What the undoer's `source` has loaded. */
  facts: Facts;
  /** What another undoer decides, for one whose own decision depends on it. */
  rulingOf: (undoer: Undoer) => Ruling;
}

/** A new event, and the earlier ones whose effect it takes back. */
export interface Reversal {
  event: NewEvent;
  reverses: Recorded[];
}

/** An event whose effect is left in place. */
export interface Kept {
  event: Recorded;
  reason: Reason;
  /** The other credential's event that keeps it. */
  later?: Recorded;
}

/** What an undoer decides. A target that is in neither list has no effect left. */
export interface Ruling {
  reversals: Reversal[];
  kept: Kept[];
}

/** Reads what undoers need from their lib's tables. Undoers that name the same source share one load. */
export interface FactSource<Facts = unknown> {
  /** Gets the targets of those undoers. There may be very many: see `inPages`. */
  load(sql: Sql, targets: Recorded[]): Promise<Facts>;
  /** Other things whose events belong in the history, each with the revision at which it was created. */
  relatives?(facts: Facts): { id: string; revision: number }[];
}

/** Reverses events of some types. Whatever it emits must be of a type that it undoes too. */
export interface Undoer<Facts = unknown> {
  source?: FactSource<Facts>;
  /** Leaves the text out of its events as they are read, since there may be gigabytes of it. */
  ignoresText?: boolean;
  /** A pure function. `history` holds only the types that this undoer treats. */
  rule(history: Recorded[], docket: Docket<Facts>): Ruling;
}

/** What a quarantine does about an event: it has it undone, or keeps it and reports why. */
export type Treatment = Undoer | Reason;

export const about = ({ subject, owner }: NewEvent): Pick<NewEvent, 'subject' | 'owner'> => ({
  subject,
  owner,
});

export const subjectsOf = (events: NewEvent[]): string[] => uniq(events.map(({ subject }) => subject));

export const keptFor = (reason: Reason, events: Recorded[], later?: Recorded): Kept[] =>
  events.map((event) => ({ event, reason, later }));

export const combined = (rulings: Ruling[]): Ruling => ({
  reversals: rulings.flatMap(({ reversals }) => reversals),
  kept: rulings.flatMap(({ kept }) => kept),
});

const KEYS_A_PAGE = 2000;

/** Loads the rows of any number of keys, in queries of a bounded size. */
export async function inPages<Key, Row>(keys: Key[], load: (page: Key[]) => Promise<Row[]>): Promise<Row[]> {
  const pages: Row[][] = [];
  for (const page of chunk(keys, KEYS_A_PAGE)) pages.push(await load(page));
  return pages.flat();
}
