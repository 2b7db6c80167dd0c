import type { EventData, RecordedEvent } from '@eventstore/db-client';
import type { SealedEvent, StoredEvent } from '#event-log';
import { damaged } from './failures.js';

/** The server's default limit is 1 MiB, over the data, metadata and types of one append. */
const MAX_PART_BYTES = 1024 * 1024;
/** More than an event's hash and type take. */
const EVENT_OVERHEAD_BYTES = 256;

/** Binary, since the client parses and rewrites what is marked as JSON, and the hash is over the exact bytes. */
export function toEventData({ body, hash }: StoredEvent): EventData {
  const { id, type } = JSON.parse(body) as SealedEvent;
  return { id, type, contentType: 'application/octet-stream', data: Buffer.from(body), metadata: { hash } };
}

export function toStoredEvent({ streamId, revision, data, metadata }: RecordedEvent): StoredEvent {
  const hash = (metadata as { hash?: unknown } | undefined)?.hash;
  if (typeof hash !== 'string' || !ArrayBuffer.isView(data))
    throw damaged(streamId, `holds an event that Engram did not write, number ${revision}`);
  const body = Buffer.from(data.buffer, data.byteOffset, data.byteLength).toString();
  return { revision: Number(revision) + 1, body, hash };
}

/** Splits events into appends that the server takes. An event over the limit goes alone. */
export function intoParts(events: StoredEvent[]): StoredEvent[][] {
  const parts: StoredEvent[][] = [];
  let partBytes = Infinity;
  for (const event of events) {
    const bytes = Buffer.byteLength(event.body) + EVENT_OVERHEAD_BYTES;
    if (partBytes + bytes > MAX_PART_BYTES) {
      parts.push([]);
      partBytes = 0;
    }
    parts[parts.length - 1].push(event);
    partBytes += bytes;
  }
  return parts;
}
