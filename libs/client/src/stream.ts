import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { Attempt } from './attempt.js';
import { EngramError, unreachable } from './errors.js';
import { send, type ClientOptions } from './request.js';

/** A stream counts as broken after three of the server's heartbeats fail to come. */
const SILENCE_TIMEOUT_MS = 45_000;

export type StreamName = 'stream_events' | 'chat';

export function dataOf({ event, data }: EventSourceMessage): unknown {
  if (event !== 'error') return JSON.parse(data);
  const { code, detail } = JSON.parse(data) as { code: string; detail: string };
  throw new EngramError(code, detail);
}

/** The messages of one connection, as they arrive; a heartbeat is an empty batch. It can only end by throwing. */
export async function* connection(
  server: ClientOptions,
  name: StreamName,
  args: object,
  { timeoutMs, signal }: { timeoutMs: number; signal?: AbortSignal },
  onComment?: (comment: string) => void,
): AsyncGenerator<EventSourceMessage[]> {
  const attempt = new Attempt(server.url, signal);
  try {
    const opening = send(server, name, args, { signal: attempt.signal });
    const { body, headers } = await attempt.within(timeoutMs, opening);
    if (!body || !headers.get('content-type')?.startsWith('text/event-stream')) throw unreachable(server.url);
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    const messages: EventSourceMessage[] = [];
    const parser = createParser({ onEvent: (message) => messages.push(message), onComment });
    for (;;) {
      const reading = reader.read().then(
        ({ done, value }) => (done ? Promise.reject(unreachable(server.url)) : value),
        () => Promise.reject(unreachable(server.url)),
      );
      parser.feed(await attempt.within(SILENCE_TIMEOUT_MS, reading));
      yield messages.splice(0);
    }
  } finally {
    attempt.end();
  }
}
