import type { Binding } from '#bindings';
import type { NewEvent, Recorded } from '#event-log';
import type { PrincipalRow } from '#identity';
import type { Instant } from '#kernel';
import type { MemoryFacts, MergeRow } from '#memory';
import type { Actor } from '#verbs';

/** Why an event's effect is left in place, and what to do about it. */
export const REASONS = {
  later_work: 'Another credential has since acted on the same thing, and its work stands.',
  would_widen: 'Reversing it would widen access. Grant it again if it is wanted.',
  irreversible: 'Erased text cannot be brought back.',
  erased: 'What it concerns has since been erased.',
  duplicate: 'Another current memory says the same in the same place.',
  key_taken: 'The key has since been bound again for some of that time.',
  intent_closed: 'An intent is not reopened, and what was signed for it stays on the relay.',
  note_stays: "A channel's name and visibility are only notes. Bind it again to correct them.",
  signed:
    "It bears its signer's signature, and the token only forwarded it. An administrator can erase its text.",
  acknowledged: 'The announcement is not posted again. What it announced still waits for its recipient.',
  final: 'The review of an item is final. What was accepted is retired as a memory.',
  still_revoked: 'Tokens stay revoked unless restore_tokens is passed.',
  own_account: "It would disable or demote the caller's account. Another administrator can change it.",
  needs_administrator: 'Only an administrator can reverse it.',
  project_stays: 'A project stays, since others may have anchored memories to it. It grants nothing.',
  stays_resolved: 'The contradiction is not raised again. A memory that it retired is listed by itself.',
  quarantine_stays: 'The memories that it retired are back. Undo it to give back grants and tokens too.',
  record: 'It is only a record. What came with it is listed by itself.',
  no_effect: 'It has no effect left to reverse.',
} as const;

export type Reason = keyof typeof REASONS;

export interface Version extends MemoryFacts {
  revision: number;
}

export interface Link {
  project_id: string;
  relay: string;
  channel_id: string;
}

/** What the read models say of the things that the events concern. */
export interface Facts {
  /** Every version of every memory concerned, by id. */
  memories: Map<string, Version>;
  /** Current memories with the text of a version that is not current. */
  twins: MemoryFacts[];
  principals: Map<string, PrincipalRow>;
  /** All the merges of the owners concerned. */
  merges: MergeRow[];
  /** The bindings concerned and all others of the same keys, by id. */
  bindings: Map<string, Binding>;
  /** The channels that are bound to the projects concerned. */
  links: Link[];
  items: Map<string, { recap_id: string; receiver_id: string; erased: boolean }>;
}

/** All that the decision to reverse a set of events rests on. */
export interface Docket extends Facts {
  /** A quarantine only narrows access. Its undoing gives back what it took. */
  purpose: 'quarantine' | 'undo';
  restoresTokens: boolean;
  actor: Actor;
  now: Instant;
  /** The events to reverse. */
  targets: Recorded[];
  /** True of the targets, and of what other standing quarantines cover, which is nobody's later work. */
  isSuspect: (event: Recorded) => boolean;
  /** The targets and all other events about the same things, oldest first. */
  history: Recorded[];
  /** By lineage, the version that is current once the reversals decided so far have taken effect. */
  holding: Map<string, Version>;
}

export interface Reversal {
  event: NewEvent;
  reverses: Recorded[];
}

export interface Kept {
  event: Recorded;
  reason: Reason;
  /** The other credential's event that keeps it. */
  later?: Recorded;
}

/** A target that is in neither list has no effect left. */
export interface Ruling {
  reversals: Reversal[];
  kept: Kept[];
}

/** Gets the history of the types that it treats. */
export type Undoer = (history: Recorded[], docket: Docket) => Ruling;

export const about = ({ subject, owner }: NewEvent): Pick<NewEvent, 'subject' | 'owner'> => ({
  subject,
  owner,
});

export const keptFor = (reason: Reason, events: Recorded[], later?: Recorded): Kept[] =>
  events.map((event) => ({ event, reason, later }));

export const together = (rulings: Ruling[]): Ruling => ({
  reversals: rulings.flatMap(({ reversals }) => reversals),
  kept: rulings.flatMap(({ kept }) => kept),
});
