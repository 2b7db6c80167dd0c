import { VISIBLE } from '../store/visibility-mask.js';
import { blend, scoreMeanings } from './blending.js';
import { boostsFor } from './boosts.js';
import type { Clues } from './clues.js';
import { isRelevant } from './floor.js';
import { candidatesByWords, scoreWords } from './matching.js';
import { liftByThread } from './neighbours.js';
import { PARAMETERS } from './parameters.js';
import { highest, type Scores, type SearchState } from './state.js';
import type { VectorSearch } from './vector-search.js';

/** Leaves out the weak matches, unless they hold a name that was asked for or all the words of the best. */
function withoutTail(scores: Scores, share: number, { found }: Clues, { tally }: SearchState): Scores {
  const top = highest(scores);
  const decisive = found.reduce((bits, clue, bit) => (clue.isDecisive ? bits | (1 << bit) : bits), 0);
  const ofBest = [...scores].reduce(
    (bits, [slot, score]) => (score === top ? bits | tally.clues[slot] : bits),
    0,
  );
  const holdsEnough = (held: number): boolean =>
    (held & decisive) !== 0 || (held !== 0 && (held & ofBest) === ofBest);
  return new Map(
    [...scores].filter(
      ([slot, score]) => score > 0 && (score >= share * top || holdsEnough(tally.clues[slot])),
    ),
  );
}

/**
 * The memories that match the query directly, by words or meaning: none unless one passes the relevance
 * floor. The tally must hold the clues of the visible memories.
 */
export function directMatches(
  text: string,
  clues: Clues,
  vectorSearch: VectorSearch | undefined,
  wanted: number,
  state: SearchState,
): Scores {
  const { tally } = state;
  const nearest =
    vectorSearch?.nearest(VISIBLE, Math.max(wanted, PARAMETERS.nearest)) ?? new Map<number, number>();
  const closeAs = (share: number): number[] =>
    [...nearest].flatMap(([slot, closeness]) =>
      vectorSearch && closeness >= share * vectorSearch.floorFor(slot) ? slot : [],
    );
  if (closeAs(1).length === 0 && !tally.touched.some((slot) => isRelevant(tally.clues[slot], clues))) {
    return new Map();
  }

  const boosts = boostsFor(text, clues.found, state);
  const candidates = candidatesByWords(Math.max(wanted, PARAMETERS.candidates), boosts, state);
  for (const slot of closeAs(PARAMETERS.nearShare)) candidates.add(slot);
  let scores = scoreWords(candidates, clues.found, boosts, state);
  const hasMeaning = vectorSearch !== undefined && nearest.size > 0;
  if (hasMeaning) {
    const closeness = vectorSearch.apartFrom([...nearest.keys()].slice(0, PARAMETERS.nearest));
    scores = blend(scores, scoreMeanings(candidates, closeness, boosts, state), clues, state);
  }
  for (const [slot, score] of scores) scores.set(slot, score * boosts.forForm(slot));
  const share = hasMeaning ? PARAMETERS.floorMatchWithMeaning : PARAMETERS.floorMatchByWords;
  return liftByThread(withoutTail(scores, share, clues, state), state);
}
