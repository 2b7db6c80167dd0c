import { ELSEWHERE, VISIBLE, type Sight } from '#ranking';
import type { Catalogue } from './slot-table.js';

/** A mark for each slot of a catalogue, with the totals that a search needs. */
export class Marks implements Sight {
  marks = new Uint8Array(0);
  visibleCount = 0;
  elsewhereCount = 0;
  visibleLength = 0;

  constructor(protected readonly catalogue: Catalogue) {}

  /** Makes room for every slot. New ones are hidden. */
  grow(): void {
    const { length } = this.catalogue.ids;
    if (this.marks.length >= length) return;
    const grown = new Uint8Array(Math.ceil(length * 1.25));
    grown.set(this.marks);
    this.marks = grown;
  }

  set(slot: number, mark: number): void {
    this.count(slot, -1);
    this.marks[slot] = mark;
    this.count(slot, 1);
  }

  private count(slot: number, sign: number): void {
    if (this.marks[slot] === ELSEWHERE) this.elsewhereCount += sign;
    if (this.marks[slot] !== VISIBLE) return;
    this.visibleCount += sign;
    this.visibleLength += sign * this.catalogue.index.lengthOf(slot);
  }
}
