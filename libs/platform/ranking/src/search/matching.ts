import { occurrences } from '../store/lists.js';
import type { Clue } from './clues.js';
import { answerTo, lendersTo } from './neighbours.js';
import type { Favour } from './boosts.js';
import { PARAMETERS } from './parameters.js';
import { bestOf, type Scores, type View } from './state.js';

type Strength = (count: number, slot: number) => number;

/** BM25's weight for a clue that a memory holds `count` times. */
function strengthIn({ corpus, sight }: View): Strength {
  const { saturation, lengthPenalty } = PARAMETERS;
  const { lengths } = corpus;
  const fixed = saturation * (1 - lengthPenalty);
  const perTerm = (saturation * lengthPenalty * sight.visibleCount) / Math.max(1, sight.visibleLength);
  return (count, slot) => count / (count + fixed + perTerm * lengths[slot]);
}

/** Fills the tally with the BM25 score of each slot that bears the mark. */
export function tallyClues(clues: Clue[], mark: number, view: View): void {
  const { tally } = view;
  const { marks } = view.sight;
  const strength = strengthIn(view);
  tally.clear();
  for (let clue = 0; clue < clues.length; clue++) {
    const { slots, weight } = clues[clue];
    for (let at = 0; at < slots.length;) {
      const slot = slots[at];
      const first = at++;
      while (at < slots.length && slots[at] === slot) at++;
      if (marks[slot] === mark) tally.add(slot, clue, weight * strength(at - first, slot));
    }
  }
}

/** The best matches in the tally, and their neighbours. */
export function candidatesByWords(count: number, favour: Favour, view: View): Set<number> {
  const { corpus, tally } = view;
  const candidates = new Set<number>();
  for (const [slot] of bestOf(
    tally.touched,
    (slot) => favour.boost(slot) * tally.scores[slot],
    count,
    corpus,
  )) {
    candidates.add(slot);
    // Being written next to a match is not enough: a memory must match a little, or answer the match.
    for (const [near] of lendersTo(slot, view)) if (tally.clues[near] !== 0) candidates.add(near);
    const answer = answerTo(slot, view);
    if (answer !== undefined) candidates.add(answer);
  }
  return candidates;
}

/** For each clue, a memory takes the best of its own score and what its neighbours lend. */
export function scoreWords(candidates: Iterable<number>, clues: Clue[], favour: Favour, view: View): Scores {
  const { tally } = view;
  const strength = strengthIn(view);
  const scores: Scores = new Map();
  for (const slot of candidates) {
    const sources: [number, number][] = [[slot, 1], ...lendersTo(slot, view)];
    let score = 0;
    clues.forEach(({ slots, weight }, clue) => {
      let best = 0;
      for (const [source, share] of sources) {
        if (tally.clues[source] & (1 << clue))
          best = Math.max(best, share * strength(occurrences(slots, source), source));
      }
      score += weight * best;
    });
    scores.set(slot, favour.boost(slot) * score);
  }
  return scores;
}
