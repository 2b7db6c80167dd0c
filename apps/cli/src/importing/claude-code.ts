// The hook loads this file and has a time limit, so it checks entries by hand and does not load zod.
import type { Turn } from './items.js';

type TranscriptTurn = Turn & { sessionId: string };

interface TranscriptEntry {
  type?: unknown;
  sessionId?: unknown;
  timestamp?: unknown;
  isMeta?: unknown;
  isSidechain?: unknown;
  isCompactSummary?: unknown;
  isApiErrorMessage?: unknown;
  message?: { content?: unknown } | null;
}

export class MalformedEntry extends Error {}

/** What Claude Code, its hooks and its commands put into a message, and nobody said. */
const INSERTED =
  /<(system-reminder|user-prompt-submit-hook|task-notification|(?:local-)?command-[a-z]+|bash-[a-z]+|ide_[a-z_]+)>[^]*?<\/\1>/g;

/** The text of a message that is a string or a list of blocks. Tool calls, their results and thinking have none. */
export function textOfBlocks(content: string | unknown[]): string {
  if (typeof content === 'string') return content;
  return (content as ({ type?: unknown; text?: unknown } | null)[])
    .flatMap((block) => (block?.type === 'text' && typeof block.text === 'string' ? block.text : []))
    .join('\n\n');
}

/** Undefined for an entry in which nobody speaks, such as the attachment that carries recalled text. */
export function turnOfEntry(value: unknown): TranscriptTurn | undefined {
  const entry = (value ?? {}) as TranscriptEntry;
  const { type: role, sessionId, timestamp } = entry;
  if (role !== 'user' && role !== 'assistant') return undefined;
  if (entry.isMeta || entry.isSidechain || entry.isCompactSummary || entry.isApiErrorMessage)
    return undefined;
  const said = entry.message?.content;
  if (typeof sessionId !== 'string') throw new MalformedEntry('sessionId must be a string');
  if (typeof said !== 'string' && !Array.isArray(said))
    throw new MalformedEntry('message.content must be a string or a list of blocks');
  const content = textOfBlocks(said).replace(INSERTED, '').trim();
  if (content === '') return undefined;
  return { role, content, at: typeof timestamp === 'string' ? timestamp : undefined, sessionId };
}

/** Passes over lines that it cannot read: the last one of a running session may be half written. */
export async function* turnsOfTranscript(lines: AsyncIterable<string>): AsyncIterable<TranscriptTurn> {
  for await (const line of lines) {
    try {
      const turn = turnOfEntry(JSON.parse(line));
      if (turn) yield turn;
    } catch (error) {
      if (!(error instanceof SyntaxError || error instanceof MalformedEntry)) throw error;
    }
  }
}
