import fc from 'fast-check';
import { personalizedPageRank, type Edges } from './page-rank.js';

const RESTART = 0.15;

const graphs = fc.integer({ min: 1, max: 25 }).chain((size) => {
  const links = fc.array(fc.tuple(fc.nat(size - 1), fc.integer({ min: 1, max: 9 })), { maxLength: 6 });
  const edges = links.map((pairs): Edges => {
    const total = pairs.reduce((sum, [, weight]) => sum + weight, 0);
    return { targets: pairs.map(([node]) => node), chances: pairs.map(([, weight]) => weight / total) };
  });
  return fc.record({
    nodes: fc.array(edges, { minLength: size, maxLength: size }),
    seeds: links.map(
      (pairs) => new Map([[0, 0.5], ...pairs.map(([node, weight]): [number, number] => [node, weight / 10])]),
    ),
  });
});

function powerIteration(nodes: Edges[], seeds: Map<number, number>): number[] {
  let ranks = nodes.map(() => 0);
  for (let step = 0; step < 200; step++) {
    const next = nodes.map((_, node) => RESTART * (seeds.get(node) ?? 0));
    nodes.forEach(({ targets, chances }, node) =>
      targets.forEach((target, at) => (next[target] += (1 - RESTART) * ranks[node] * chances[at])),
    );
    ranks = next;
  }
  return ranks;
}

describe('the local push', () => {
  it.each([
    [1e-9, 1e-6],
    [1e-4, 1e-2],
  ])('with threshold %d is within %d of power iteration, and never above it', (threshold, tolerance) => {
    fc.assert(
      fc.property(graphs, ({ nodes, seeds }) => {
        const ranks = personalizedPageRank(seeds, (node) => nodes[node], {
          restart: RESTART,
          threshold,
          rounds: 200,
        });
        const errors = powerIteration(nodes, seeds).map((exact, node) => exact - (ranks.get(node) ?? 0));
        expect(Math.max(...errors)).toBeLessThan(tolerance);
        expect(Math.min(...errors)).toBeGreaterThan(-1e-12);
      }),
      { seed: 1 },
    );
  });

  it('gives the same bits whichever way seeds and edges are listed', () => {
    const options = { restart: RESTART, threshold: 1e-3, rounds: 6 };
    fc.assert(
      fc.property(graphs, ({ nodes, seeds }) => {
        const reversed = (node: number): Edges => ({
          targets: nodes[node].targets.toReversed(),
          chances: nodes[node].chances.toReversed(),
        });
        expect(personalizedPageRank(new Map([...seeds].reverse()), reversed, options)).toEqual(
          personalizedPageRank(seeds, (node) => nodes[node], options),
        );
      }),
      { seed: 2 },
    );
  });

  it('stops where the mass runs out, even in an endless graph', () => {
    const halves = (node: number): Edges => ({ targets: [2 * node, 2 * node + 1], chances: [0.5, 0.5] });
    const ranks = personalizedPageRank(new Map([[1, 1]]), halves, {
      restart: RESTART,
      threshold: 0.1,
      rounds: 1000,
    });
    expect(ranks.size).toBe(15);
  });
});
