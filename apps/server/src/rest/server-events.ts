import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import type { Log } from '#kernel';
import type { ServerEvents } from '#verbs';
import { refusalFor } from '../refusals.js';

/** A reader that takes nothing for four heartbeats is dropped. Until then it holds only its place in the quota. */
const STALL_TIMEOUT_MS = 60_000;

const frame = (type: string, data: object, id?: string): string =>
  `${id ? `id: ${id}\n` : ''}event: ${type}\ndata: ${JSON.stringify(data)}\n\n`;

async function* frames(events: ServerEvents, log: Log): AsyncIterable<string> {
  try {
    for await (const event of events) {
      if (event === 'heartbeat') yield ':\n\n';
      else yield 'comment' in event ? `: ${event.comment}\n\n` : frame(event.type, event.data, event.id);
    }
  } catch (error) {
    const { code, message } = refusalFor(error, log);
    yield frame('error', { type: 'error', code, detail: message });
  }
}

/** Answers with server-sent events. A refusal after the stream has begun becomes its last event. */
export function asEventStream(reply: FastifyReply, events: ServerEvents, log: Log): Readable {
  reply.type('text/event-stream').header('x-accel-buffering', 'no');
  reply.raw.setTimeout(STALL_TIMEOUT_MS, () => reply.raw.destroy());
  return Readable.from(frames(events, log), { objectMode: false });
}
