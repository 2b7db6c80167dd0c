import { sortBy } from 'es-toolkit';
import type { MemoryText, StoredMemory } from '#memory';
import { CATEGORIES, type Category } from './events.js';

/** The first that matches wins. They know English only; anything else is a fact, unless it ends in a question mark. */
const CUES: [Category, RegExp][] = [
  [
    'open_question',
    /[?？]\s*$|^\s*(open )?question\b|\b(todo|tbd|unclear|undecided|unresolved|not yet (known|decided)|(not|never) decided|needs? to (decide|find out))\b/i,
  ],
  [
    'decision',
    /\b(decided|decision|chose|chosen|agreed|settled on|opted|ruled out|go(ing)? with|we('ll| will))\b/i,
  ],
  [
    'change',
    /\b(changed|moved|renamed|replaced|migrated|switched|removed|added|upgraded|downgraded|fixed|raised|lowered|deprecated|no longer|is now|are now)\b/i,
  ],
];

export const categoryOf = (content: string): Category =>
  CUES.find(([, cue]) => cue.test(content))?.[0] ?? 'fact';

export interface Proposal {
  text: MemoryText;
  category: Category;
  importance?: number;
  evidence?: string[];
}

export const listed = (contents: string[]): Proposal[] =>
  contents.map((content) => ({ text: { content }, category: categoryOf(content) }));

/** One item for each distinct text, pointing at every memory that says it, in the order of the categories. */
export function gather(memories: StoredMemory[]): Proposal[] {
  const byContent = new Map<string, Proposal>();
  for (const { id, content = '', title, importance } of memories) {
    const earlier = byContent.get(content);
    if (earlier) earlier.evidence?.push(id);
    else
      byContent.set(content, {
        text: { content, title },
        category: categoryOf(content),
        importance,
        evidence: [id],
      });
  }
  return sortBy([...byContent.values()], [({ category }) => CATEGORIES.indexOf(category)]);
}
