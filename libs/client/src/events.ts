import type { Patience } from './checks.js';
import type { ClientOptions } from './request.js';
import { pause, retryDelayMs } from './retries.js';
import type { AnswerOf } from './routes.js';
import { connection, dataOf } from './stream.js';

/** Pass `id` as `last_event_id` to resume after this event. */
export type EngramEvent = AnswerOf<'stream_events'> & { id: string };

type Following = Required<Patience> & { signal?: AbortSignal };

/** Follows the event stream. `retries` bounds only the first connection: after that it reconnects without limit. */
export async function* follow(
  server: ClientOptions,
  args: object,
  following: Following,
): AsyncGenerator<EngramEvent, void> {
  const { signal } = following;
  let { retries } = following;
  let resumed = args;
  /** A stream that starts from now opens by saying where that is. */
  const noteStart = (comment: string): void => {
    const [word, last_event_id] = comment.split(' ');
    if (word === 'after') resumed = { ...args, last_event_id };
  };
  for (let retried = 0; ; retried++) {
    try {
      for await (const messages of connection(server, 'stream_events', resumed, following, noteStart)) {
        [retried, retries] = [0, Infinity];
        for (const message of messages) {
          signal?.throwIfAborted();
          const event = { ...(dataOf(message) as EngramEvent), id: message.id as string };
          resumed = { ...args, last_event_id: event.id };
          yield event;
        }
      }
    } catch (error) {
      signal?.throwIfAborted();
      const delayMs = retryDelayMs(error, retried, retries, Math.random());
      if (delayMs === undefined) throw error;
      await pause(delayMs, signal);
    }
  }
}
