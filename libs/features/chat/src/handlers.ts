import { Inject } from '@nestjs/common';
import { compact, uniq } from 'es-toolkit';
import { OptionalModel, withoutReasoning } from '#conversations';
import { Fault, invalidArgument, LOG, unavailable, type Log } from '#kernel';
import type { LanguageModel, Message } from '#models';
import { Handles, type Call, type ServerEvents } from '#verbs';
import { Gatherer, type Gathered } from './gatherer.js';
import { Keeper } from './keeper.js';
import { citedAs } from './prompt.js';
import {
  Chat,
  GetChat,
  MESSAGE_BYTES,
  type ChatArgs,
  type ChatAvailability,
  type ChatEvent,
} from './verbs.js';

/** Passes the events on as they are read, with a heartbeat in each silence of `everyMs`. */
async function* withHeartbeats<Event>(
  events: AsyncGenerator<Event, void>,
  everyMs: number,
): AsyncGenerator<Event | 'heartbeat', void> {
  let timer: NodeJS.Timeout | undefined;
  let next: Promise<IteratorResult<Event, void>> | undefined;
  try {
    for (;;) {
      next ??= events.next();
      const silence = new Promise<undefined>(
        (resolve) => (timer = setTimeout(() => resolve(undefined), everyMs)),
      );
      const result = await Promise.race([next, silence]);
      clearTimeout(timer);
      if (result?.done) return;
      if (result) next = undefined;
      yield result ? result.value : 'heartbeat';
    }
  } finally {
    clearTimeout(timer);
    await events.return();
  }
}

const HEARTBEAT_MS = 15_000;

const SETUP =
  'Chat needs a language model. Start the server with ENGRAM_LLM_URL set to an OpenAI-compatible endpoint, such as ' +
  'http://localhost:11434/v1 for Ollama, ENGRAM_LLM_MODEL set to the name of a model, and any key in ENGRAM_LLM_API_KEY.';
const CUT_SHORT = 'The reply was cut short, so nothing was saved or remembered. Ask for less.';

type Sent = { type: string; data: ChatEvent };

const sent = (data: ChatEvent): Sent => ({ type: data.type, data });

/** A model can make up an id, so only those that it was given count. */
function citedIn(reply: string, { memories, articles }: Gathered['sources']): string[] {
  const given = new Set([...memories.map(citedAs), ...articles.map(({ article_id }) => article_id)]);
  return uniq(reply.match(/(?:mem|art)_[0-9a-z]+/g) ?? []).filter((id) => given.has(id));
}

@Handles(GetChat)
export class GetChatHandler {
  constructor(private readonly optional: OptionalModel) {}

  execute(): Promise<ChatAvailability> {
    const { model } = this.optional;
    return Promise.resolve(
      model ? { available: true, model: model.name } : { available: false, setup: SETUP },
    );
  }
}

@Handles(Chat)
export class ChatHandler {
  constructor(
    private readonly optional: OptionalModel,
    private readonly gatherer: Gatherer,
    private readonly keeper: Keeper,
    @Inject(LOG) private readonly log: Log,
  ) {}

  async execute(call: Call<ChatArgs>): Promise<ServerEvents> {
    const { model } = this.optional;
    if (call.args.messages.at(-1)?.role !== 'user')
      throw invalidArgument("The last of messages must be the user's. Add the one to answer.");
    if (!model) throw unavailable(SETUP);
    return withHeartbeats(this.exchange(call, model, await this.gatherer.gather(call)), HEARTBEAT_MS);
  }

  private async *exchange(
    call: Call<ChatArgs>,
    model: LanguageModel,
    gathered: Gathered,
  ): AsyncGenerator<Sent, void> {
    const { plan, prompt, sources, notices } = gathered;
    yield sent({ type: 'sources', ...sources });
    const { content, isCut } = yield* this.reply(model, prompt, call.departure());
    const reply = withoutReasoning(content);
    const done = (remembered: ChatEvent['remembered'], ...more: (string | undefined)[]): Sent => {
      const notice = compact([...notices, ...more]).join(' ') || undefined;
      return sent({ type: 'done', content, cited: citedIn(reply, sources), remembered, notice });
    };
    if (isCut) {
      yield done([], CUT_SHORT);
      return;
    }
    if (!reply)
      throw unavailable('The language model replied with no text. Ask again, or try another model.');

    const saved = await this.keeper.save(call, plan, reply);
    if (saved.event) yield sent(saved.event);
    const kept = await this.keeper.remember(call, reply);
    yield done(kept.memories ?? [], saved.notice, kept.notice);
  }

  private async *reply(
    model: LanguageModel,
    prompt: Message[],
    departure: AbortSignal,
  ): AsyncGenerator<Sent, { content: string; isCut: boolean }> {
    let [content, bytes, isCut] = ['', 0, true];
    try {
      for await (const piece of model.stream(prompt, departure)) {
        if ('isCut' in piece) isCut = piece.isCut;
        else {
          const text = piece.text.replaceAll('\0', '');
          if ((bytes += Buffer.byteLength(text)) > MESSAGE_BYTES) break;
          content += text;
          yield sent({ type: 'delta', text });
        }
      }
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      if (!departure.aborted) {
        this.log.warn({ error }, 'the language model failed in a chat');
        throw unavailable(error.message);
      }
    }
    // Only a client whose server is stopping is still there to read this.
    if (departure.aborted) throw unavailable('The server is stopping. Ask again in a moment.');
    return { content: content.toWellFormed(), isCut };
  }
}
