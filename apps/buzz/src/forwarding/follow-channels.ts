import { isEqual } from 'es-toolkit';
import { reportRelayKey } from '../relay/relay-key.js';
import { pause } from '../waiting.js';
import { followChannel, type Assignment, type Forwarding } from './follow-channel.js';

const REFRESH_MS = 2000;

interface Follower {
  channel: Assignment;
  stop: AbortController;
  done: Promise<void>;
}

/** Without the relay's key a direct message cannot be told from a channel, and so there is nothing to follow. */
async function listChannels({
  engram,
  relay,
  relayUrl,
}: Forwarding): Promise<{ relayKey?: string; listed: Map<string, Assignment> }> {
  const listed = new Map<string, Assignment>();
  for (let cursor: string | undefined; ;) {
    const args = { relay: relayUrl, include_unbound: true, cursor };
    const { channels, relay_key, next_cursor } = await engram.call('list_relay_channels', args, relay.ended);
    if (!relay_key) return { listed };
    for (const channel of channels) listed.set(channel.channel_id, { ...channel, relay_key });
    if (!next_cursor) return { relayKey: relay_key, listed };
    cursor = next_cursor;
  }
}

/** Keeps one follower for each channel that Engram lists, for as long as the connection lasts. */
export async function followChannels(forwarding: Forwarding): Promise<void> {
  const { relay, cursors, log } = forwarding;
  const followers = new Map<string, Follower>();

  function start(channel: Assignment): void {
    const stop = new AbortController();
    relay.ended.addEventListener('abort', () => stop.abort(), { signal: stop.signal });
    const done = followChannel(forwarding, channel, stop.signal).catch((error) => relay.close(error));
    followers.set(channel.channel_id, { channel, stop, done });
  }

  async function dismiss(isDismissed: (channel: Assignment) => boolean): Promise<Assignment[]> {
    const dismissed = [...followers.values()].filter(({ channel }) => isDismissed(channel));
    for (const { channel, stop } of dismissed) {
      followers.delete(channel.channel_id);
      stop.abort();
    }
    await Promise.all(dismissed.map(({ done }) => done));
    return dismissed.map(({ channel }) => channel);
  }

  let reported: { relayKey?: string } | undefined;
  try {
    while (!relay.ended.aborted) {
      const { relayKey, listed } = await listChannels(forwarding);
      const dismissed = await dismiss((channel) => !isEqual(channel, listed.get(channel.channel_id)));
      for (const { channel_id, forward } of dismissed)
        if (forward === 'talk') log.info({ channel_id }, 'Left a channel');
      const talking = [...listed.values()].filter(({ forward }) => forward === 'talk');
      await cursors.keepOnly(new Set(talking.map(({ channel_id }) => channel_id)));
      for (const channel of listed.values()) if (!followers.has(channel.channel_id)) start(channel);
      if (!reported || reported.relayKey !== relayKey) await reportRelayKey(forwarding, relayKey);
      reported = { relayKey };
      await pause(REFRESH_MS, relay.ended);
    }
  } finally {
    await dismiss(() => true);
  }
}
