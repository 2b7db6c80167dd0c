import type { AnswerOf, ArgsOf } from 'engram/client';
import { throttle } from 'es-toolkit';
import { useSyncExternalStore } from 'react';
import { afterErasure, refresh } from '../../api/cache.js';
import type { Memory } from '../../api/types.js';
import { engram } from '../../session/session.js';
import type { ArticleSummary } from '../articles/types.js';

type Heard = Required<AnswerOf<'chat'>>;

export interface Turn extends Pick<Heard, 'memories' | 'articles' | 'cited' | 'remembered'> {
  id: number;
  situation: Pick<ArgsOf<'chat'>, 'context_id' | 'active_project_id'>;
  question: string;
  reply: string;
  state: 'running' | 'done' | 'stopped' | 'failed';
  written?: Pick<Heard, 'action' | 'article_id' | 'title'>;
  notice?: string;
  error?: Error;
  pinned?: Memory;
}

interface Conversation {
  contextId: string;
  projectId?: string;
  attached: ArticleSummary[];
  remember: boolean;
  typed: string;
  turns: Turn[];
}

const REDRAW_MS = 80;

const blank = (): Omit<Conversation, 'remember'> => ({
  contextId: `chat-${new Date().toISOString()}`,
  attached: [],
  typed: '',
  turns: [],
});

/** The conversation is kept outside React, so that it outlasts a visit to another screen. It is never stored. */
let conversation: Conversation = { ...blank(), remember: true };
let running: AbortController | undefined;
let lastTurnId = 0;
const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useConversation = (): Conversation => useSyncExternalStore(subscribe, () => conversation);

export function change(changes: Partial<Conversation>): void {
  conversation = { ...conversation, ...changes };
  for (const listener of listeners) listener();
}

export function changeTurn(id: number, changes: Partial<Turn>): void {
  change({ turns: conversation.turns.map((turn) => (turn.id === id ? { ...turn, ...changes } : turn)) });
}

export const stop = (): void => running?.abort();

export function startAnew(): void {
  stop();
  change(blank());
}

// Any reply may quote what was erased, and the next message would send that to the model again.
afterErasure(() => {
  stop();
  change({ turns: [], attached: [] });
});

/** A turn that broke off is not part of what the model is told. */
const historyOf = (turns: Turn[]): ArgsOf<'chat'>['messages'] =>
  turns
    .filter(({ state, reply }) => state === 'done' && reply.trim())
    .flatMap(({ question, reply }) => [
      { role: 'user' as const, content: question },
      { role: 'assistant' as const, content: reply },
    ]);

async function listen(id: number, args: ArgsOf<'chat'>, signal: AbortSignal): Promise<void> {
  let reply = '';
  const redraw = throttle(() => changeTurn(id, { reply }), REDRAW_MS);
  try {
    for await (const event of engram().chat(args, { signal })) {
      if (event.type === 'sources') changeTurn(id, { memories: event.memories, articles: event.articles });
      else if (event.type === 'article') changeTurn(id, { written: event });
      else if (event.type === 'delta') {
        reply += event.text;
        redraw();
      } else {
        reply = event.content;
        changeTurn(id, { cited: event.cited, remembered: event.remembered, notice: event.notice });
      }
    }
  } finally {
    redraw.cancel();
    changeTurn(id, { reply });
  }
}

export async function send(): Promise<void> {
  const { contextId, projectId, attached, remember, typed: question, turns } = conversation;
  if (running || !question.trim()) return;
  const id = ++lastTurnId;
  const situation = { context_id: contextId, active_project_id: projectId };
  const messages = [...historyOf(turns), { role: 'user' as const, content: question }];
  const article_ids = attached.map(({ article_id }) => article_id);
  const nothingYet = { reply: '', memories: [], articles: [], cited: [], remembered: [] };
  const { signal } = (running = new AbortController());
  change({ typed: '', turns: [...turns, { id, situation, question, state: 'running', ...nothingYet }] });
  try {
    await listen(id, { ...situation, messages, article_ids, remember }, signal);
    changeTurn(id, { state: 'done' });
  } catch (error) {
    changeTurn(id, signal.aborted ? { state: 'stopped' } : { state: 'failed', error: error as Error });
    if (!signal.aborted && !conversation.typed) change({ typed: question });
  } finally {
    running = undefined;
    void refresh();
  }
}
