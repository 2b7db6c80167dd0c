import type { Mutex } from 'es-toolkit';
import type { AnswerOf } from '#client';
import { RelayRefusal } from '../relay/errors.js';
import { KIND, nowSeconds, tagValues } from '../relay/events.js';
import type { Session } from '../session.js';
import { Backoff, pause } from '../waiting.js';
import type { Cursors } from './cursors.js';
import type { Forwarder } from './forwarder.js';
import { history, PAGE } from './history.js';
import { ChannelSetback, LiveQueue } from './live-queue.js';

const FORWARDED_KINDS = [
  KIND.message,
  KIND.edit,
  KIND.deletion,
  KIND.moderatorDeletion,
  KIND.createChannel,
  KIND.addMember,
  KIND.removeMember,
];

/** The events that can complete an intent. They hold no talk. */
const INTENT_KINDS = [KIND.createChannel, KIND.addMember];
/** An intent waits for at most a week, and its signer's clock may be behind. */
const INTENT_REACH_SECONDS = 8 * 24 * 60 * 60;

const STATE_KINDS = [KIND.channelState, KIND.channelModerators, KIND.channelMembers];
const MEMBERSHIP_KINDS: number[] = [KIND.addMember, KIND.removeMember];

const STATE_REFRESH_MS = 30_000;
/** The relay may pass on a change of membership before it has signed the new list. */
const STATE_LAG_MS = 2000;

export interface Forwarding extends Session {
  cursors: Cursors;
  forwarder: Forwarder;
  /** Channels catch up one at a time, so that only one page of history is in memory. */
  catchingUp: Mutex;
}

/** A channel as Engram lists it, with the key that has to have signed its state. */
export type Assignment = AnswerOf<'list_relay_channels'>['channels'][number] & { relay_key: string };

/**
 * State events tell Engram who may read the channel. They have no `h` tag, so they are fetched and never come live.
 * Only they tell a direct message from a channel, so without them nothing is read.
 */
async function forwardState(
  { relay, forwarder }: Forwarding,
  { channel_id, relay_key }: Assignment,
  signal: AbortSignal,
): Promise<void> {
  const states = await relay.query({
    kinds: STATE_KINDS,
    '#d': [channel_id],
    authors: [relay_key],
    limit: PAGE,
  });
  const descriptions = states.filter(({ kind }) => kind === KIND.channelState);
  if (descriptions.length === 0)
    throw new ChannelSetback('the relay shows no such channel under the key in ENGRAM_RELAY_KEYS');
  await forwarder.forward(states, signal);
  if (descriptions.some((state) => tagValues(state, 't')[0] === 'dm'))
    throw new ChannelSetback('it is a direct message, which is never forwarded');
}

const kindsOf = ({ forward }: Assignment): number[] => (forward === 'talk' ? FORWARDED_KINDS : INTENT_KINDS);

/** A cursor promises that all earlier talk was forwarded, so it does not move while only some kinds are. */
async function advance(
  { cursors }: Forwarding,
  { channel_id, forward }: Assignment,
  second: number,
): Promise<void> {
  if (forward === 'talk') await cursors.advance(channel_id, second);
}

/** History comes newest first, so the cursor may move only when all of it is in. */
async function catchUp(forwarding: Forwarding, channel: Assignment, signal: AbortSignal): Promise<void> {
  const { relay, cursors, forwarder, log } = forwarding;
  const channelId = channel.channel_id;
  const startedAt = nowSeconds();
  const pages = history({
    query: (filter) => relay.query(filter),
    channelId,
    kinds: kindsOf(channel),
    since: channel.forward === 'talk' ? cursors.resumeFrom(channelId) : startedAt - INTENT_REACH_SECONDS,
    onOutOfReach: (second) =>
      log.error(
        { channel_id: channelId, second },
        'One key filled a page in one second; some may be missing',
      ),
  });
  let newest = 0;
  for await (const page of pages) newest = Math.max(newest, await forwarder.forward(page, signal));
  await advance(forwarding, channel, Math.min(newest, startedAt));
}

async function keepUp(
  forwarding: Forwarding,
  channel: Assignment,
  live: LiveQueue,
  signal: AbortSignal,
): Promise<never> {
  const { forwarder } = forwarding;
  let stateDueAt = Date.now() + STATE_REFRESH_MS;
  for (;;) {
    const events = await live.take(stateDueAt - Date.now(), signal);
    const takenAt = nowSeconds();
    const haveMembersChanged = events.some(({ kind }) => MEMBERSHIP_KINDS.includes(kind));
    if (haveMembersChanged || Date.now() >= stateDueAt) {
      await forwardState(forwarding, channel, signal);
      stateDueAt = Date.now() + (haveMembersChanged ? STATE_LAG_MS : STATE_REFRESH_MS);
    }
    await advance(forwarding, channel, Math.min(await forwarder.forward(events, signal), takenAt));
  }
}

async function watchState(forwarding: Forwarding, channel: Assignment, signal: AbortSignal): Promise<never> {
  await forwardState(forwarding, channel, signal);
  forwarding.log.info(
    { channel_id: channel.channel_id },
    "Forwarding only a channel's state, until a member binds it",
  );
  for (;;) {
    await pause(STATE_REFRESH_MS, signal);
    signal.throwIfAborted();
    await forwardState(forwarding, channel, signal);
  }
}

async function followOnce(forwarding: Forwarding, channel: Assignment, signal: AbortSignal): Promise<never> {
  const { channel_id, forward } = channel;
  const { relay, catchingUp, log } = forwarding;
  const live = new LiveQueue();
  let unsubscribe: (() => void) | undefined;
  try {
    await catchingUp.acquire();
    try {
      signal.throwIfAborted();
      await forwardState(forwarding, channel, signal);
      // Subscribes first, so that what is posted during the catching up is seen twice rather than never.
      unsubscribe = await relay.subscribe(
        { kinds: kindsOf(channel), '#h': [channel_id], limit: 1 },
        { onEvent: (event) => live.push(event), onClosed: (refusal) => live.fail(refusal) },
      );
      await catchUp(forwarding, channel, signal);
    } finally {
      catchingUp.release();
    }
    log.info(
      { channel_id },
      forward === 'talk' ? 'Following a channel' : 'Waiting for an intent to be signed',
    );
    return await keepUp(forwarding, channel, live, signal);
  } finally {
    unsubscribe?.();
  }
}

/** Forwards one channel until the signal. After a setback it starts anew from the cursor. */
export async function followChannel(
  forwarding: Forwarding,
  channel: Assignment,
  signal: AbortSignal,
): Promise<void> {
  const follow = channel.forward === 'state' ? watchState : followOnce;
  const backoff = new Backoff();
  while (!signal.aborted) {
    const error = await follow(forwarding, channel, signal).catch((thrown: unknown) => thrown);
    if (signal.aborted) return;
    if (!(error instanceof RelayRefusal || error instanceof ChannelSetback)) throw error;
    const reason = error instanceof RelayRefusal ? error.prefix : error.message;
    const retry_ms = backoff.fail();
    forwarding.log.warn({ channel_id: channel.channel_id, reason, retry_ms }, 'Cannot follow a channel');
    await pause(retry_ms, signal);
  }
}
