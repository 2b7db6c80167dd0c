import { createHash } from 'node:crypto';
import { Fault } from '#kernel';
import type { StoredEvent } from './event-store.js';
import type { Head, Recorded } from './events.js';
import { loadKeys, type SealKey } from './seal-keys.js';
import { seal, unseal } from './sealing.js';
import type { Sql } from './sql.js';

/** An event as it is stored: its text is ciphertext. */
export type SealedEvent = Omit<Recorded, 'text' | 'derivedFrom'> & { sealed?: string };

const chainHash = (previousHash: string, body: string): string =>
  createHash('sha256').update(previousHash, 'hex').update(body).digest('hex');

/** Seals the events and chains them onto `head`. */
export function encode(events: Recorded[], head: Head): { stored: StoredEvent[]; keys: SealKey[] } {
  const keys: SealKey[] = [];
  let hash = head.hash;
  const stored = events.map(({ text, derivedFrom, ...clear }) => {
    const box = text === undefined ? undefined : seal(text, clear.id);
    if (box) {
      const { id: event_id, revision, subject } = clear;
      const derived_from = derivedFrom?.length ? derivedFrom : undefined;
      keys.push({ event_id, revision, subject, derived_from, key: box.key.toString('hex') });
    }
    const body = JSON.stringify({ ...clear, sealed: box?.sealed } satisfies SealedEvent);
    hash = chainHash(hash, body);
    return { revision: clear.revision, body, hash };
  });
  return { stored, keys };
}

/** Parses events that follow `head`, and throws at the first that is not the one that was written there. */
export function decodeChain(stored: StoredEvent[], head: Head): SealedEvent[] {
  return stored.map((event, index) => {
    const previous = stored[index - 1] ?? head;
    if (event.revision !== previous.revision + 1 || event.hash !== chainHash(previous.hash, event.body)) {
      throw new Fault(
        `The log's hash chain breaks at revision ${previous.revision + 1}. Restore it from a backup.`,
      );
    }
    return JSON.parse(event.body) as SealedEvent;
  });
}

/** Opens the events in place, which spares a replay a copy of each. */
export async function unsealAll(sql: Sql, events: SealedEvent[]): Promise<Recorded[]> {
  const sealedIds = events.filter((event) => event.sealed !== undefined).map((event) => event.id);
  const keys = await loadKeys(sql, sealedIds);
  return events.map((event: SealedEvent & Recorded) => {
    const { sealed } = event;
    if (sealed === undefined) return event;
    const key = keys.get(event.id);
    if (key === undefined) {
      throw new Fault(
        `The key of event ${event.id} is missing but was never erased. Restore seal_keys from a backup.`,
      );
    }
    event.sealed = undefined;
    if (key !== null) event.text = unseal(sealed, key, event.id);
    return event;
  });
}
