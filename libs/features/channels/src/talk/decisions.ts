import { groupBy } from 'es-toolkit';
import { bindingAt, type Binding } from '#bindings';
import { textErased, type TextErased } from '#event-log';
import type { Instant } from '#kernel';
import { isSameChannel } from '../address.js';
import { holderAt } from '../holders.js';
import {
  NOBODY,
  type Attribution,
  type TalkRecorded,
  type TalkRemoved,
  type TalkText,
  type Withheld,
} from './events.js';
import { DELETE_KINDS, DIRECT_KINDS, KIND, STATE_KINDS, type Heard } from './heard.js';
import type { RoomOf } from './room.js';

type Known = Heard & { withheld?: Withheld; recorded_at?: Instant };

export interface Circumstances {
  roomOf: RoomOf;
  /** All those of the keys that signed a deletion. */
  bindings: Binding[];
  now: Instant;
}

export interface Arrival {
  heard: Heard;
  text: TalkText;
  attribution: Attribution;
}

/**
 * The events that take the text of these messages. They are grouped by type, so that each type is projected in one
 * statement.
 */
export function removals(removed: { id: string; withheld: Withheld }[]): (TalkRemoved | TextErased)[] {
  return [
    ...removed.map(({ id, withheld }): TalkRemoved => ({
      type: 'talk.removed',
      subject: id,
      owner: NOBODY,
      data: { withheld },
    })),
    ...removed.map(({ id }) => textErased(id, NOBODY)),
  ];
}

const authorOf = ({ pubkey, created_at }: Heard, bindings: Binding[]): string | undefined =>
  holderAt(bindings, pubkey, created_at)?.principal_id;

/** A signer chooses the timestamp, and a deletion is for good. So the key must also be the author's on arrival. */
function isByAuthor(deletion: Known, target: Heard, { bindings, now }: Circumstances): boolean {
  const author = authorOf(target, bindings);
  const holderOnArrival = bindingAt(bindings, deletion.pubkey, deletion.recorded_at ?? now)?.principal_id;
  return !author || (authorOf(deletion, bindings) === author && holderOnArrival === author);
}

function mayDelete(deletion: Known, target: Heard, circumstances: Circumstances): boolean {
  if (deletion.relay !== target.relay) return false;
  if (deletion.pubkey === target.pubkey) return isByAuthor(deletion, target, circumstances);
  return (
    deletion.kind === KIND.moderatorDelete &&
    isSameChannel(deletion, target) &&
    circumstances.roomOf(target).hasModerator(deletion.pubkey)
  );
}

/**
 * Tells why an event must lose its text, if it must. It goes by all known events, so their order of arrival makes no
 * difference. An edit goes with its target.
 */
function removalAmong(known: Known[], circumstances: Circumstances): (event: Known) => Withheld | undefined {
  const byId = new Map(known.map((event) => [event.id, event]));
  const deletions = groupBy(
    known
      .filter(({ kind }) => DELETE_KINDS.includes(kind))
      .flatMap((deletion) => deletion.target_ids.map((targetId) => ({ targetId, deletion }))),
    ({ targetId }) => targetId,
  );
  const ownRemoval = (event: Known): Withheld | undefined => {
    if (event.withheld) return event.withheld;
    if (circumstances.roomOf(event).isDirect) return 'direct';
    return deletions[event.id]?.some(({ deletion }) => mayDelete(deletion, event, circumstances))
      ? 'deleted'
      : undefined;
  };
  return (event) => {
    const target = event.kind === KIND.edit ? byId.get(event.target_ids[0]) : undefined;
    return ownRemoval(event) ?? (target && ownRemoval(target));
  };
}

function barOnText(event: Heard, roomOf: RoomOf): Withheld | undefined {
  if (DIRECT_KINDS.includes(event.kind) || roomOf(event).isDirect) return 'direct';
  return event.channel_id ? undefined : 'no_channel';
}

/** Its text was kept out on a stranger's word that the channel is a direct message, and the relay says otherwise. */
export const wasKeptOutInError = (event: Known, roomOf: RoomOf): boolean =>
  event.withheld === 'direct' && !DIRECT_KINDS.includes(event.kind) && roomOf(event).isChannel;

/** `fresh`: the events to store, each once. `stored`: the stored ones that they bear on. */
export function record(
  fresh: Arrival[],
  stored: Known[],
  circumstances: Circumstances,
): (TalkRecorded | TalkRemoved | TextErased)[] {
  const related = stored.map((event) =>
    wasKeptOutInError(event, circumstances.roomOf) ? { ...event, withheld: undefined } : event,
  );
  const removalOf = removalAmong([...related, ...fresh.map(({ heard }) => heard)], circumstances);
  const recorded = fresh.map(({ heard, text, attribution }): TalkRecorded => {
    const { id, ...facts } = heard;
    const withheld = barOnText(heard, circumstances.roomOf) ?? removalOf(heard);
    return {
      type: STATE_KINDS.includes(heard.kind) ? 'talk.state_recorded' : 'talk.recorded',
      subject: id,
      owner: NOBODY,
      data: { ...facts, ...attribution, withheld },
      text: withheld ? undefined : text,
    };
  });
  const removed = related.flatMap((event, at) => {
    const withheld = !stored[at].withheld && removalOf(event);
    return withheld ? [{ id: event.id, withheld }] : [];
  });
  return [...recorded, ...removals(removed)];
}

/**
 * Only its signer edits a message: the same key, in the same hands. Of two edits in one second the lower id wins, as
 * for any replaceable event.
 */
export function latestEdit<Edit extends Known>(
  message: Known,
  edits: Edit[],
  bindings: Binding[],
): Edit | undefined {
  const author = authorOf(message, bindings);
  return edits
    .filter((edit) => edit.target_ids[0] === message.id && !edit.withheld)
    .filter((edit) => edit.pubkey === message.pubkey && isSameChannel(edit, message))
    .filter((edit) => !author || authorOf(edit, bindings) === author)
    .sort((a, b) => b.created_at - a.created_at || (a.id < b.id ? -1 : 1))
    .at(0);
}
