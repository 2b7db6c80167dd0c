import { messagesFor, type Announcement } from './mentions.js';
import { RelayRefusal } from './relay/errors.js';
import { nowSeconds } from './relay/events.js';
import type { Session } from './session.js';
import { Backoff, pause } from './waiting.js';

const WAIT_SECONDS = 25;
const IDLE_MS = 1000;

/** The channels in which the relay has refused a post. Their announcements wait, and hold up no other channel. */
type Refusing = Map<string, Backoff>;

async function post(
  { relay, engram, log }: Session,
  waiting: Announcement,
  refusing: Refusing,
): Promise<boolean> {
  const { announcement_id, channel_id } = waiting;
  const backoff = refusing.get(channel_id) ?? new Backoff();
  if (!backoff.isDue) return false;
  try {
    for (const message of messagesFor(waiting, nowSeconds())) await relay.publish(message);
  } catch (error) {
    if (relay.ended.aborted || !(error instanceof RelayRefusal)) throw error;
    refusing.set(channel_id, backoff);
    const details = { announcement_id, channel_id, reason: error.prefix, retry_ms: backoff.fail() };
    log.warn(details, 'The relay refused an announcement');
    return false;
  }
  refusing.delete(channel_id);
  await engram.call('acknowledge_outbox', { announcement_ids: [announcement_id] }, relay.ended);
  log.info({ announcement_id, channel_id }, 'Posted an announcement');
  return true;
}

/** Posts announcements for as long as the connection lasts. Each is acknowledged only once the relay has it. */
export async function postOutbox(session: Session): Promise<void> {
  const { relay, relayUrl, engram } = session;
  const refusing: Refusing = new Map();
  while (!relay.ended.aborted) {
    let hasPosted = false;
    let cursor: string | undefined;
    do {
      const args = { relay: relayUrl, cursor, wait_seconds: cursor ? undefined : WAIT_SECONDS };
      const page = await engram.call('list_outbox', args, relay.ended);
      for (const waiting of page.announcements) if (await post(session, waiting, refusing)) hasPosted = true;
      cursor = page.next_cursor ?? undefined;
    } while (cursor);
    // Engram does not wait while it still has an announcement that the relay refuses.
    if (!hasPosted) await pause(IDLE_MS, relay.ended);
  }
}
