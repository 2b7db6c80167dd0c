import { ELSEWHERE, VISIBLE } from '../store/sight.js';
import { periodIn } from '../text/periods.js';
import { cluesOf, readQuery, type Reading } from './clues.js';
import { isRelevant, scoreMatches, tallyClues } from './matching.js';
import { PARAMETERS } from './parameters.js';
import { rank } from './ranking.js';
import { bestOf, type Scores, type View } from './view.js';

export interface RecallQuery {
  text?: string;
  entityIds?: string[];
  limit: number;
}

export interface Hit {
  slot: number;
  /** Relative to the best hit, which scores 1. */
  score: number;
}

export interface RecallResult {
  /** Best first, and of equal scores the later `order` first. */
  hits: Hit[];
  /** Whether the limit cut further hits. */
  more: boolean;
  /** The entities that the query resolved to, among visible memories. */
  entityIds: string[];
  /** The slots marked ELSEWHERE that would pass the relevance floor, by `order`. */
  elsewhere: number[];
}

function matchesElsewhere(reading: Reading, view: View): number[] {
  const { corpus, sight, tally } = view;
  if (sight.elsewhereCount === 0) return [];
  const clues = cluesOf(reading, view, true);
  tallyClues(clues.found, ELSEWHERE, view);
  return Array.from(tally.touched.filter((slot) => isRelevant(tally.clues[slot], clues))).sort(
    (a, b) => corpus.orders[a] - corpus.orders[b],
  );
}

function bestHits(scores: Scores, count: number, { corpus }: View): Hit[] {
  let top = 0;
  for (const score of scores.values()) top = Math.max(top, score);
  const relative = (slot: number): number => Math.round(((scores.get(slot) ?? 0) / top) * 1e4) / 1e4;
  return bestOf(scores.keys(), relative, count, corpus)
    .filter(([, score]) => score >= PARAMETERS.floorScore)
    .map(([slot, score]) => ({ slot, score }));
}

export function search({ text = '', entityIds = [], limit }: RecallQuery, view: View): RecallResult {
  if (!Number.isInteger(limit) || limit < 0)
    throw new RangeError('The limit must be a whole number, 0 or more.');
  const { corpus, tally } = view;
  const reading = readQuery(text, entityIds);
  const elsewhere = matchesElsewhere(reading, view);

  const clues = cluesOf(reading, view);
  tallyClues(clues.found, VISIBLE, view);
  if (!tally.touched.some((slot) => isRelevant(tally.clues[slot], clues))) {
    return { hits: [], more: false, entityIds: [], elsewhere };
  }

  const matches = scoreMatches(clues.found, periodIn(text), limit + 1, view);
  const hits = bestHits(rank(matches, clues.found, view), limit + 1, view);
  return {
    hits: hits.slice(0, limit),
    more: hits.length > limit,
    entityIds: clues.found.flatMap(({ entity }) => (entity === undefined ? [] : corpus.entityIds[entity])),
    elsewhere,
  };
}
