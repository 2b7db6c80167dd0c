import { occurrences } from '../store/lists.js';
import { isWithin, type Period } from '../text/periods.js';
import type { Clue, Clues } from './clues.js';
import { PARAMETERS } from './parameters.js';
import { bestOf, importanceFactor, type Scores, type View } from './view.js';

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

/** The relevance floor, for a memory that holds the clues whose bits are set. */
export function isRelevant(held: number, { found, termWeight }: Clues): boolean {
  let weight = 0;
  let terms = 0;
  for (let rest = held; rest !== 0; rest &= rest - 1) {
    const clue = found[31 - Math.clz32(rest & -rest)];
    if (clue.isDecisive) return true;
    weight += clue.weight;
    if (clue.entity === undefined) terms++;
  }
  return terms >= PARAMETERS.floorTerms || weight >= PARAMETERS.floorCoverage * termWeight;
}

/** The memories around one, each with the share of its score that it lends. */
function lendersTo(slot: number, { corpus, sight, without }: View): [slot: number, share: number][] {
  if (without.has('neighbours')) return [];
  const lenders: [number, number][] = [];
  for (const direction of [-1, 1] as const) {
    const near = corpus.threads.neighbour(slot, direction, sight.marks);
    if (near === undefined) continue;
    const fromPrevious = corpus.asksQuestion[near] ? PARAMETERS.fromQuestion : PARAMETERS.fromPrevious;
    lenders.push([near, direction < 0 ? fromPrevious : PARAMETERS.fromNext]);
    const far = corpus.threads.neighbour(near, direction, sight.marks);
    if (far !== undefined) lenders.push([far, PARAMETERS.fromTwoAway]);
  }
  return lenders;
}

/** Scores the best matches in the tally, and their neighbours, in context. */
export function scoreMatches(clues: Clue[], period: Period | undefined, atLeast: number, view: View): Scores {
  const { corpus, tally, sight } = view;
  const strength = strengthIn(view);
  const subjects = new Set(view.without.has('subject') ? [] : clues.flatMap((clue) => clue.entity ?? []));
  const boosted = (slot: number, score: number): number =>
    importanceFactor(corpus, slot) *
    (subjects.has(corpus.subjects[slot]) ? PARAMETERS.subjectBoost : 1) *
    (period && isWithin(period, corpus.validFromMs[slot])
      ? (score + PARAMETERS.periodClue) * PARAMETERS.periodBoost
      : score);

  const count = Math.max(atLeast, PARAMETERS.candidates);
  const candidates = new Set<number>();
  for (const [slot] of bestOf(tally.touched, (slot) => boosted(slot, tally.scores[slot]), count, corpus)) {
    candidates.add(slot);
    // Being written next to a match is not enough: a memory must match a little, or answer the match.
    for (const [near] of lendersTo(slot, view)) if (tally.clues[near] !== 0) candidates.add(near);
    const answer = corpus.asksQuestion[slot] ? corpus.threads.neighbour(slot, 1, sight.marks) : undefined;
    if (answer !== undefined && !view.without.has('neighbours')) candidates.add(answer);
  }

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
    scores.set(slot, boosted(slot, score));
  }
  return scores;
}
