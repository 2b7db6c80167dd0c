import type { Clue } from './clues.js';
import { entityNode, MemoryGraph } from './graph.js';
import { personalizedPageRank, type Edges } from './page-rank.js';
import { PARAMETERS } from './parameters.js';
import { bestOf, type Scores, type View } from './view.js';

/** Where the walk starts and restarts: mass by node. Any other source of evidence joins as more of these. */
export type Seeds = Map<number, number>;

export interface Ranking {
  scores: Scores;
  seeds: Seeds;
  /** The edges of each node that the walk left. */
  walked: Map<number, Edges>;
}

function memorySeeds(best: [slot: number, score: number][]): Seeds {
  const weights = best.map(([, score]) => (score / best[0][1]) ** PARAMETERS.seedSharpness);
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return new Map(best.map(([slot], at) => [slot, weights[at] / total]));
}

function entitySeeds(clues: Clue[]): Seeds {
  const seeds: Seeds = new Map();
  for (const { entity, frequency } of clues) {
    if (entity !== undefined) seeds.set(entityNode(entity), PARAMETERS.entitySeed / Math.sqrt(frequency));
  }
  return seeds;
}

/** Draws the walk to memories that hold the parts of the query which the best match lacks. */
function appealAfter(bestSlot: number, clues: Clue[], { tally }: View): (slot: number) => number {
  const weightOf = (held: number): number =>
    clues.reduce((sum, clue, bit) => (held & (1 << bit) ? sum + clue.weight : sum), 0);
  const uncovered = ~tally.clues[bestSlot];
  const total = weightOf(uncovered);
  return (slot) => {
    const held = tally.clues[slot] & uncovered;
    return held === 0 ? 1 : 1 + (PARAMETERS.toUncovered * weightOf(held)) / total;
  };
}

/** Spreads the scores of the matches, of which there must be one, over the graph. */
export function rank(matches: Scores, clues: Clue[], view: View): Ranking {
  const best = bestOf(matches.keys(), (slot) => matches.get(slot) ?? 0, PARAMETERS.seeds, view.corpus);
  const [bestSlot, bestScore] = best[0];
  const seeds: Seeds = new Map([...memorySeeds(best), ...entitySeeds(clues)]);
  const walked = new Map<number, Edges>();
  if (view.without.has('walk')) return { scores: matches, seeds, walked };
  const graph = new MemoryGraph(view, appealAfter(bestSlot, clues, view));
  const { restart, pushThreshold: threshold, rounds } = PARAMETERS;
  const edgesOf = (node: number): Edges => {
    const edges = graph.edgesOf(node);
    walked.set(node, edges);
    return edges;
  };
  const masses = personalizedPageRank(seeds, edgesOf, { restart, threshold, rounds });

  const scores: Scores = new Map();
  for (const [node, mass] of masses) if (node >= 0) scores.set(node, mass);
  for (const [slot, score] of matches) {
    scores.set(slot, (scores.get(slot) ?? 0) + (PARAMETERS.textShare * score) / bestScore);
  }
  return { scores, seeds, walked };
}
