/** The reader may not know that this memory exists. */
export const HIDDEN = 0;
export const VISIBLE = 1;
/** The reader's own, but out of reach from where they ask: it can be counted and not returned. */
export const ELSEWHERE = 2;

export interface Sight {
  /** HIDDEN, VISIBLE or ELSEWHERE for each slot. A slot past the end is hidden. */
  marks: Uint8Array;
  visibleCount: number;
  elsewhereCount: number;
  /** The sum of `lengthOf(slot)` over the visible slots. */
  visibleLength: number;
}
