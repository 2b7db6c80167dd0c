import type { Boosts } from './boosts.js';
import type { Clues } from './clues.js';
import { heldWeight } from './floor.js';
import { neighboursOf } from './neighbours.js';
import { PARAMETERS } from './parameters.js';
import { articleFactor, highest, type Scores, type SearchState } from './state.js';
import type { Closeness } from './vector-search.js';

/** Scores by meaning, raised by closer neighbours, for those of the slots that have a vector. */
export function scoreMeanings(
  slots: Iterable<number>,
  closeness: Closeness,
  boosts: Boosts,
  state: SearchState,
): Scores {
  const scores: Scores = new Map();
  for (const slot of slots) {
    const own = closeness(slot);
    if (own === undefined) continue;
    const borrowed = neighboursOf(slot, state).map(([near, share]) => share * ((closeness(near) ?? 0) - own));
    // Closeness spans a narrower range than scores by words do, so a full boost would swamp it. The damping
    // of a piece of an article, which is part of the boost, counts in full.
    const boost = Math.sqrt(boosts.forMatch(slot) * articleFactor(state.corpus, slot));
    scores.set(slot, (own + Math.max(0, ...borrowed)) * boost);
  }
  return scores;
}

/**
 * Words count for as much of the query as the best of them covers, so that meaning leads for a paraphrase
 * and words lead for a name or an error code.
 */
export function blend(byWords: Scores, byMeaning: Scores, clues: Clues, { tally }: SearchState): Scores {
  const coverages = [...byWords.keys()].map((slot) => heldWeight(tally.clues[slot], clues.found));
  const covered = coverages.reduce((most, weight) => Math.max(most, weight), 0);
  const trust = covered > 0 ? Math.min(1, covered / clues.termWeight) : 0;
  const [bestByWords, bestByMeaning] = [highest(byWords) || 1, highest(byMeaning) || 1];
  const scores: Scores = new Map();
  for (const [slot, score] of byWords) {
    const words = score / bestByWords;
    const closeness = byMeaning.get(slot);
    // A memory that has no vector is taken to be as close as its words suggest.
    const meaning = closeness === undefined ? words : closeness / bestByMeaning;
    scores.set(slot, trust * words + PARAMETERS.meaningShare * meaning);
  }
  return scores;
}
