import { converse, type ChatEvent } from './chat.js';
import { ask, type ClientOptions } from './request.js';
import type { AnswerOf, ArgsOf, VerbName } from './routes.js';
import type { StreamName } from './stream.js';

/** One request a call, exactly as given: no retry, no time-out and no added key. `Engram` has those. */
export class EngramClient {
  constructor(private readonly options: ClientOptions) {}

  call<Name extends Exclude<VerbName, StreamName>>(name: Name, args?: ArgsOf<Name>): Promise<AnswerOf<Name>> {
    return ask(this.options, name, args ?? {}) as Promise<AnswerOf<Name>>;
  }

  /** Streams one reply, as `Engram.chat` does. */
  chat(args: ArgsOf<'chat'>, { signal }: { signal?: AbortSignal } = {}): AsyncGenerator<ChatEvent, void> {
    return converse(this.options, args, { timeoutMs: Infinity, signal });
  }
}
