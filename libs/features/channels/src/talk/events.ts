import type { NewEvent } from '#event-log';
import type { Instant } from '#kernel';
import type { Heard } from './heard.js';

/**
 * The owner of every channel message. The log shows an event's text to its owner, and only the channel's rules may
 * decide who reads these.
 */
export const NOBODY = 'nobody';

export const WITHHELD = ['direct', 'no_channel', 'deleted', 'erased'] as const;
/** Why an event has no text. */
export type Withheld = (typeof WITHHELD)[number];

/** With the clear fields, all that is needed to verify the event again. */
export interface TalkText {
  content: string;
  tags: string[][];
  sig: string;
}

/**
 * Whose message it is, as far as was known on arrival. A read works out `user_id` and `late` from the bindings
 * again.
 */
export interface Attribution {
  user_id?: string;
  late?: boolean;
  project_id?: string;
}

type Arrived<Type extends string> = NewEvent<
  Type,
  Omit<Heard, 'id'> & Attribution & { withheld?: Withheld },
  TalkText
>;

/** The subject is the signed event's id. State has a type of its own, since it decides who may read. */
export type TalkRecorded = Arrived<'talk.recorded'> | Arrived<'talk.state_recorded'>;

/** It comes with a `text.erased`. */
export type TalkRemoved = NewEvent<'talk.removed', { withheld: Withheld }>;

export interface Talk extends Heard {
  recorded_at: Instant;
  project_id?: string;
  withheld?: Withheld;
}
