import { ELSEWHERE, VISIBLE } from '../store/sight.js';
import { periodIn } from '../text/periods.js';
import { cluesOf, readQuery, type Reading } from './clues.js';
import { explain, type Explanation } from './explanation.js';
import { isRelevant, scoreMatches, tallyClues } from './matching.js';
import { Nearness, type Meaning } from './nearness.js';
import { PARAMETERS } from './parameters.js';
import { rank } from './ranking.js';
import { bestOf, type Scores, type View } from './view.js';

export interface RecallQuery {
  text?: string;
  entityIds?: string[];
  limit: number;
  meaning?: Meaning;
  /** A factor on a memory's final rank. It never decides whether the memory is relevant. */
  strengthOf?: (slot: number) => number;
  explain?: boolean;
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
  /** Only when asked for. */
  explanation?: Explanation;
}

function matchesElsewhere(reading: Reading, nearness: Nearness | undefined, view: View): number[] {
  const { corpus, sight, tally } = view;
  if (sight.elsewhereCount === 0) return [];
  const clues = cluesOf(reading, view, true);
  tallyClues(clues.found, ELSEWHERE, view);
  const byWords = tally.touched.filter((slot) => isRelevant(tally.clues[slot], clues));
  const byMeaning = nearness
    ?.shortlist(ELSEWHERE)
    .filter((slot) => (nearness.closeness(slot) ?? 0) >= PARAMETERS.floorCloseness);
  return [...new Set([...byWords, ...(byMeaning ?? [])])].sort((a, b) => corpus.orders[a] - corpus.orders[b]);
}

function withMeaning(matches: Scores, nearest: [number, number][], nearness: Nearness): Scores {
  const top = [...matches.values()].reduce((most, score) => Math.max(most, score), Number.MIN_VALUE);
  const scores: Scores = new Map();
  for (const slot of [...matches.keys(), ...nearest.map(([near]) => near)]) {
    const byWords = (matches.get(slot) ?? 0) / top;
    scores.set(
      slot,
      byWords + PARAMETERS.meaningShare * (nearness.closeness(slot) ?? byWords * nearest[0][1]),
    );
  }
  return scores;
}

const highest = (scores: Scores): number =>
  [...scores.values()].reduce((most, score) => Math.max(most, score), 0);

function bestHits(
  scores: Scores,
  count: number,
  strengthOf: (slot: number) => number,
  { corpus }: View,
): Hit[] {
  const least = PARAMETERS.floorScore * highest(scores);
  const shown: Scores = new Map();
  for (const [slot, score] of scores) if (score >= least) shown.set(slot, score * strengthOf(slot));
  const top = highest(shown);
  const relative = (slot: number): number => Math.round(((shown.get(slot) ?? 0) / top) * 1e4) / 1e4;
  return bestOf(shown.keys(), relative, count, corpus).map(([slot, score]) => ({ slot, score }));
}

export function search(query: RecallQuery, view: View): RecallResult {
  const { text = '', entityIds = [], limit, strengthOf = () => 1 } = query;
  if (!Number.isInteger(limit) || limit < 0)
    throw new RangeError('The limit must be a whole number, 0 or more.');
  const { corpus, tally } = view;
  const reading = readQuery(text, entityIds);
  const nearness = Nearness.to(query.meaning, view);
  const elsewhere = matchesElsewhere(reading, nearness, view);

  const clues = cluesOf(reading, view);
  tallyClues(clues.found, VISIBLE, view);
  const nearest = nearness
    ? bestOf(
        nearness.shortlist(VISIBLE),
        (slot) => nearness.closeness(slot) ?? 0,
        PARAMETERS.candidates,
        corpus,
      ).filter(([, closeness]) => closeness >= PARAMETERS.floorCloseness)
    : [];
  if (nearest.length === 0 && !tally.touched.some((slot) => isRelevant(tally.clues[slot], clues))) {
    return {
      hits: [],
      more: false,
      entityIds: [],
      elsewhere,
      ...(query.explain && { explanation: { seeds: [], hits: [] } }),
    };
  }

  const matches = scoreMatches(
    clues.found,
    view.without.has('dates') ? undefined : periodIn(text),
    limit + 1,
    view,
  );
  const ranking = rank(
    nearness && nearest.length > 0 ? withMeaning(matches, nearest, nearness) : matches,
    clues.found,
    view,
  );
  const best = bestHits(ranking.scores, limit + 1, strengthOf, view);
  const hits = best.slice(0, limit);
  return {
    hits,
    more: best.length > limit,
    entityIds: clues.found.flatMap(({ entity }) => (entity === undefined ? [] : corpus.entities.ids[entity])),
    elsewhere,
    ...(query.explain && {
      explanation: explain(
        hits.map(({ slot }) => slot),
        ranking,
        clues.found,
        nearness,
        view,
      ),
    }),
  };
}
