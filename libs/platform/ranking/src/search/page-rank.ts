export interface Edges {
  targets: number[];
  /** The chance of stepping to each target. What is missing from a sum of 1 leaves the graph. */
  chances: number[];
}

export interface WalkOptions {
  restart: number;
  /** A node passes mass on only while it holds at least this much. */
  threshold: number;
  rounds: number;
}

/** A share below this part of the threshold is dropped: keeping track of it costs more than it tells. */
const DUST = 0.02;
const GRAIN = 2 ** 32;

/** Sums of such numbers (below 2^21) are exact, so they do not depend on the order of their terms. */
export const quantize = (value: number): number => Math.floor(value * GRAIN) / GRAIN;

/**
 * Personalized PageRank by local push: its cost follows the part of the graph that the mass reaches.
 * All nodes of a round push at once, so the result does not depend on how nodes are numbered or listed.
 */
export function personalizedPageRank(
  seeds: ReadonlyMap<number, number>,
  edgesOf: (node: number) => Edges,
  { restart, threshold, rounds }: WalkOptions,
): Map<number, number> {
  const ranks = new Map<number, number>();
  const waiting = new Map<number, number>();
  const knownEdges = new Map<number, Edges>();
  const receive = (node: number, mass: number): void => {
    if (mass > DUST * threshold) waiting.set(node, (waiting.get(node) ?? 0) + mass);
  };
  const settle = (node: number, mass: number): void => {
    ranks.set(node, (ranks.get(node) ?? 0) + restart * mass);
  };

  for (const [node, mass] of seeds) receive(node, quantize(mass));
  for (let round = 0; round < rounds; round++) {
    const pushing: [number, number][] = [];
    waiting.forEach((mass, node) => mass >= threshold && pushing.push([node, mass]));
    if (pushing.length === 0) break;
    for (const [node] of pushing) waiting.delete(node);
    for (const [node, mass] of pushing) {
      settle(node, mass);
      const edges = knownEdges.get(node) ?? edgesOf(node);
      knownEdges.set(node, edges);
      edges.targets.forEach((target, at) =>
        receive(target, quantize((1 - restart) * mass * edges.chances[at])),
      );
    }
  }
  waiting.forEach((mass, node) => settle(node, mass));
  return ranks;
}
