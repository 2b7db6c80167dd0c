/** Running totals for each slot, kept between searches so that a search pays only for slots it touches. */
export class Tally {
  scores = new Float64Array(0);
  /** One bit for each clue that the slot holds. */
  clues = new Int32Array(0);
  private slots = new Int32Array(0);
  private count = 0;

  get bytes(): number {
    return this.scores.byteLength + this.clues.byteLength + this.slots.byteLength;
  }

  get touched(): Int32Array {
    return this.slots.subarray(0, this.count);
  }

  reserve(size: number): void {
    if (size <= this.slots.length) return;
    const capacity = Math.ceil(size * 1.5);
    this.scores = new Float64Array(capacity);
    this.clues = new Int32Array(capacity);
    this.slots = new Int32Array(capacity);
    this.count = 0;
  }

  add(slot: number, clue: number, score: number): void {
    if (this.clues[slot] === 0) this.slots[this.count++] = slot;
    this.clues[slot] |= 1 << clue;
    this.scores[slot] += score;
  }

  clear(): void {
    while (this.count > 0) {
      const slot = this.slots[--this.count];
      this.scores[slot] = 0;
      this.clues[slot] = 0;
    }
  }
}
