import type { Log } from '#kernel';
import type { RetryingClient } from './engram.js';
import type { Relay } from './relay/relay.js';

/** What the adapter's loops share for the length of one connection to the relay. */
export interface Session {
  relayUrl: string;
  relay: Relay;
  engram: RetryingClient;
  log: Log;
}
