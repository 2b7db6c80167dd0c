import { asksWhen, isWithin, periodIn, TIME_TERMS } from '../text/periods.js';
import type { Clue } from './clues.js';
import { PARAMETERS } from './parameters.js';
import { importanceFactor, type View } from './state.js';

/** What makes one memory a likelier answer than another that matches as well. */
export interface Favour {
  /** By importance, subject and date. It is cheap enough to work out for every match. */
  boost(slot: number): number;
  /** By what kind of statement the memory is. */
  formFactor(slot: number): number;
}

export function favourFor(text: string, clues: Clue[], { corpus, without }: View): Favour {
  const subjects = without.has('subject') ? [] : clues.flatMap((clue) => clue.entity ?? []);
  const period = without.has('dates') ? undefined : periodIn(text);
  const wantsTime = !without.has('dates') && asksWhen(text);
  const timeTerms = new Set(wantsTime ? TIME_TERMS.map((term) => corpus.terms.numberOf(term)) : []);
  const saysWhen = (slot: number): boolean =>
    corpus.termsOfSlot.get(slot).some((term) => timeTerms.has(term));
  return {
    boost: (slot) =>
      importanceFactor(corpus, slot) *
      (subjects.includes(corpus.subjects[slot]) ? PARAMETERS.subjectBoost : 1) *
      (period && isWithin(period, corpus.validFromMs[slot]) ? PARAMETERS.periodBoost : 1),
    formFactor: (slot) =>
      (corpus.asksQuestion[slot] ? PARAMETERS.questionFactor : 1) *
      (wantsTime && saysWhen(slot) ? PARAMETERS.timeBoost : 1),
  };
}
