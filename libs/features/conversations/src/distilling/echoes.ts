import { stemsOf } from '#ranking';
import type { Role } from '../turns.js';
import { sentencesOf } from './sentences.js';

export interface Recalled {
  content: string;
  isCurrent: boolean;
}

interface Gist {
  stems: string[];
  isNegated: boolean;
}

const NEGATION = /\b(?:no|not|never|cannot)\b|n['’]t\b/i;
const MIN_QUOTED_STEMS = 3;

const gistOf = (text: string): Gist => ({ stems: stemsOf(text), isNegated: NEGATION.test(text) });

/** Whether `whole` has all of `part` in the same order, since "tabs over spaces" is not "spaces over tabs". */
function liesWithin(part: string[], whole: string[]): boolean {
  let found = 0;
  for (const stem of whole) if (stem === part[found]) found++;
  return part.length > 0 && found === part.length;
}

/** Tells the sentences that only repeat a recalled memory. */
export class Echoes {
  private readonly byStem = new Map<string, (Gist & { isCurrent: boolean })[]>();

  constructor(recalled: Recalled[]) {
    for (const { content, isCurrent } of recalled) {
      for (const sentence of sentencesOf(content)) {
        const gist = { ...gistOf(sentence), isCurrent };
        for (const stem of new Set(gist.stems)) {
          const holders = this.byStem.get(stem);
          if (holders) holders.push(gist);
          else this.byStem.set(stem, [gist]);
        }
      }
    }
  }

  /**
   * Whether a sentence only repeats what was recalled. An assistant's may add words of its own. A user who adds words,
   * or revives an old belief, says something new.
   */
  repeats(sentence: string, role: Role): boolean {
    if (this.byStem.size === 0) return false;
    const { stems, isNegated } = gistOf(sentence);
    const alike = new Set(stems.flatMap((stem) => this.byStem.get(stem) ?? []));
    return [...alike].some((known) => {
      if (known.isNegated !== isNegated) return false;
      if (role === 'user') return known.isCurrent && liesWithin(stems, known.stems);
      const isQuoted = known.stems.length >= MIN_QUOTED_STEMS && liesWithin(known.stems, stems);
      return isQuoted || liesWithin(stems, known.stems);
    });
  }
}
