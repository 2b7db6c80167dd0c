import type { Turn } from './conversation.js';

/** The memories behind a reply, without passages, which are shown as their articles. */
export const memoriesOf = ({ memories }: Turn): Turn['memories'] =>
  memories.filter(({ passage }) => passage === undefined);

const asPlainMarkdown = (text: string): string => text.replace(/[!-/:-@[-`{-~]/g, '\\$&');

/** The reply with a number for each memory that it cites, and a title for each article. An id that the model made up stays. */
export function withReadableCitations(turn: Turn): string {
  const names = new Map([
    ...memoriesOf(turn).map(({ memory_id }, index) => [memory_id, `${index + 1}`] as const),
    ...turn.articles.map(({ article_id, title }) => [article_id, asPlainMarkdown(title)] as const),
  ]);
  return turn.reply.replace(/(?:mem|art)_[0-9a-z]+/g, (id) => names.get(id) ?? id);
}
