import { asksWhen, isWithin, periodIn, TIME_TERMS } from '../text/periods.js';
import type { Clue } from './clues.js';
import { PARAMETERS } from './parameters.js';
import { importanceFactor, type SearchState } from './state.js';

/** Factors on a score, for what makes one memory a likelier answer than another that matches equally well. */
export interface Boosts {
  /** By importance, subject and date. It is cheap enough to work out for every match. */
  forMatch(slot: number): number;
  /** By the memory's form: whether it is a question, and whether it says when. */
  forForm(slot: number): number;
}

export function boostsFor(text: string, clues: Clue[], { corpus, without }: SearchState): Boosts {
  const subjects = without.has('subject') ? [] : clues.flatMap((clue) => clue.entity ?? []);
  const period = without.has('dates') ? undefined : periodIn(text);
  const wantsTime = !without.has('dates') && asksWhen(text);
  const timeTerms = new Set(wantsTime ? TIME_TERMS.map((term) => corpus.terms.numberOf(term)) : []);
  const saysWhen = (slot: number): boolean =>
    corpus.termsOfSlot.get(slot).some((term) => timeTerms.has(term));
  return {
    forMatch: (slot) =>
      importanceFactor(corpus, slot) *
      (subjects.includes(corpus.subjects[slot]) ? PARAMETERS.subjectBoost : 1) *
      (period && isWithin(period, corpus.validFromMs[slot]) ? PARAMETERS.periodBoost : 1),
    forForm: (slot) =>
      (corpus.asksQuestion[slot] ? PARAMETERS.questionFactor : 1) *
      (wantsTime && saysWhen(slot) ? PARAMETERS.timeBoost : 1),
  };
}
