import { getPublicKey } from 'nostr-tools/pure';
import { RELAY, RELAY_SECRET } from './channel-model.js';

/** The settings of a rigged server. On any other, the simulation leaves out channels, clashes and the passing of time. */
export const RIG = {
  NODE_OPTIONS: `--import=${new URL('clock-hook.js', import.meta.url).href}`,
  ENGRAM_RELAY_KEYS: `${RELAY}=${getPublicKey(RELAY_SECRET)}`,
  ENGRAM_RATE_LIMIT: '0',
};
