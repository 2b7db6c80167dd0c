import type { Instant } from '#kernel';

export const STREAM_NAMES = ['ledger', 'usage', 'channels'] as const;
export type StreamName = (typeof STREAM_NAMES)[number];

export const byStream = <Value>(valueOf: (stream: StreamName) => Value): Record<StreamName, Value> =>
  Object.fromEntries(STREAM_NAMES.map((stream) => [stream, valueOf(stream)])) as Record<StreamName, Value>;

/** What a decision returns. */
export interface NewEvent<Type extends string = string, Data extends object = object, Text = unknown> {
  type: Type;
  /** The id of the memory, token or other thing that the event is about. */
  subject: string;
  /** The principal to whom the subject belongs. */
  owner: string;
  /** Stored in the clear for ever: ids, choices, numbers and times only. */
  data: Data;
  /** What a user wrote, and all that is computed from it. Stored sealed; absent once erased. */
  text?: Text;
  /** Subjects whose erasure must erase this event's text too. */
  derivedFrom?: string[];
}

export interface Causation {
  /** The verb or job that made the event. */
  verb: string;
  /** For a system event: the credentials whose writes led to it. */
  credentials?: string[];
  /** For an undo: the ids of the events that it reverses. */
  reverses?: string[];
}

export interface Author {
  principal: string;
  /** A token's id, `browser:<sign-in>` or `system:<job>`. */
  credential: string;
  causation: Causation;
}

export interface Envelope extends Author {
  id: string;
  /** Counts from 1 in each stream, with no gaps. */
  revision: number;
  version: number;
  recorded_at: Instant;
  commit: { id: string; index: number; count: number };
}

export type Authored<Event extends NewEvent = NewEvent> = Event & Author;

export type Recorded<Event extends NewEvent = NewEvent> = Event & Envelope;

/** The end of a stream: what the next event builds on. */
export interface Head {
  revision: number;
  hash: string;
}

export const EMPTY_HEAD: Head = { revision: 0, hash: '0'.repeat(64) };
