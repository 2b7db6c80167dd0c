import { setMaxListeners } from 'node:events';
import { Mutex } from 'es-toolkit';
import type { EngramClient } from '#client';
import type { Log } from '#kernel';
import { RetryingClient } from './engram.js';
import { Cursors } from './forwarding/cursors.js';
import { followChannels } from './forwarding/follow-channels.js';
import { Forwarder } from './forwarding/forwarder.js';
import { postOutbox } from './outbox.js';
import { RelayLost, RelayRefusal } from './relay/errors.js';
import { Relay } from './relay/relay.js';
import { Backoff, pause } from './waiting.js';

interface AdapterOptions {
  relayUrl: string;
  secretKey: Uint8Array;
  client: EngramClient;
  cursorFile: string;
  log: Log;
}

/** Runs until `stop`. It throws only what waiting cannot cure, such as a revoked token or a full disk. */
export async function runAdapter(options: AdapterOptions, stop: AbortSignal): Promise<void> {
  const { relayUrl, secretKey, log } = options;
  const engram = new RetryingClient(options.client, log);
  const cursors = await Cursors.open(options.cursorFile, relayUrl);
  const forwarder = new Forwarder(engram, relayUrl, log);

  async function useConnection(): Promise<never> {
    // A wrong token is found out even while the relay is away.
    await engram.call('list_relay_channels', { relay: relayUrl }, stop);
    const relay = await Relay.connect(relayUrl, secretKey, stop);
    // Every channel listens for the end.
    setMaxListeners(0, relay.ended);
    log.info('Connected to the relay');
    const session = { relayUrl, relay, engram, log };
    const loops = [
      followChannels({ ...session, cursors, forwarder, catchingUp: new Mutex() }),
      postOutbox(session),
    ];
    await Promise.all(loops.map((loop) => loop.catch((error) => relay.close(error))));
    throw relay.ended.reason;
  }

  const backoff = new Backoff();
  while (!stop.aborted) {
    const error = await useConnection().catch((thrown: unknown) => thrown);
    if (stop.aborted) return;
    const retry_ms = backoff.fail();
    if (error instanceof RelayLost)
      log.warn({ reason: error.message, retry_ms }, 'No connection to the relay');
    else if (error instanceof RelayRefusal)
      log.warn(
        { reason: error.prefix, retry_ms },
        "The relay refuses the adapter's key; have its npub admitted",
      );
    else throw error;
    await pause(retry_ms, stop);
  }
}
