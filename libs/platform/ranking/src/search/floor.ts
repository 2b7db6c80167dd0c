import type { Clue, Clues } from './clues.js';
import { PARAMETERS } from './parameters.js';

/** The weight of the clues whose bits are set. */
export const heldWeight = (held: number, clues: Clue[]): number =>
  clues.reduce((sum, clue, bit) => (held & (1 << bit) ? sum + clue.weight : sum), 0);

/** Whether a memory that holds the clues whose bits are set passes the relevance floor by its words. */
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

/** The relevance floor for closeness. It rises with the number of memories, as chance closeness does. */
export const leastCloseness = (memories: number): number =>
  Math.min(
    PARAMETERS.floorClosenessAtMost,
    PARAMETERS.floorCloseness + PARAMETERS.floorClosenessRise * Math.log10(Math.max(1, memories)),
  );
