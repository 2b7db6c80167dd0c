import type { Corpus } from '../store/corpus.js';
import type { Sight } from '../store/visibility-mask.js';
import { PARAMETERS } from './parameters.js';
import type { Tally } from './tally.js';

/** The parts of a search that can be switched off, to measure what each is worth. */
export const ABLATIONS = ['walk', 'meaning', 'neighbours', 'subject', 'dates'] as const;
export type Ablation = (typeof ABLATIONS)[number];

/** The index as one search sees it. */
export interface View {
  corpus: Corpus;
  sight: Sight;
  tally: Tally;
  without: ReadonlySet<Ablation>;
}

/** Scores by slot. */
export type Scores = Map<number, number>;

export const highest = (scores: Scores): number =>
  [...scores.values()].reduce((most, score) => Math.max(most, score), 0);

export const broadFactor = (corpus: Corpus, slot: number): number =>
  corpus.isBroad[slot] ? PARAMETERS.broadFactor : 1;

export const importanceFactor = (corpus: Corpus, slot: number): number =>
  (corpus.importances[slot] === 0.5 ? 1 : PARAMETERS.importanceBoost ** (2 * corpus.importances[slot] - 1)) *
  broadFactor(corpus, slot);

/** The best slots, best first. Ties go to the later `order`, as slot numbers depend on how the index loaded. */
export function bestOf(
  slots: Iterable<number>,
  scoreOf: (slot: number) => number,
  count: number,
  corpus: Corpus,
): [slot: number, score: number][] {
  const { orders } = corpus;
  const trimmed = (entries: [number, number][]): [number, number][] =>
    entries.sort((a, b) => b[1] - a[1] || orders[b[0]] - orders[a[0]]).slice(0, count);
  let kept: [number, number][] = [];
  let [worstSlot, worstScore] = [-1, -Infinity];
  for (const slot of slots) {
    const score = scoreOf(slot);
    if (score < worstScore || (score === worstScore && orders[slot] < orders[worstSlot])) continue;
    if (kept.push([slot, score]) < 2 * count) continue;
    kept = trimmed(kept);
    [worstSlot, worstScore] = kept[count - 1];
  }
  return trimmed(kept);
}
