import { randomInt } from 'node:crypto';
import { withRoom } from './lists.js';

/**
 * Numbers strings from 0. Unlike a Map it takes a stretch of a longer text as it stands: cutting each term
 * out of the features and collecting it again would be most of the cost of loading an index.
 */
export class StringTable {
  size = 0;
  /** Unknown to writers, so that they cannot prepare words that collide. It has no effect on the numbers. */
  private readonly seed = randomInt(2 ** 31);
  /** Pairs of a hash and its string's number plus one, by open addressing. */
  private cells = new Int32Array(64);
  private starts: Int32Array = new Int32Array(16);
  private codes = new Uint16Array(256);

  get bytes(): number {
    return this.cells.byteLength + this.starts.byteLength + this.codes.byteLength;
  }

  numberOf(text: string): number | undefined {
    const entry = this.cells[this.cellOf(this.hash(text, 0, text.length), text, 0, text.length) + 1];
    return entry === 0 ? undefined : entry - 1;
  }

  textOf(number: number): string {
    return String.fromCharCode(...this.codes.subarray(this.starts[number], this.starts[number + 1]));
  }

  /** Returns the number of the stretch, which is added if it is new. */
  intern(text: string, start = 0, end = text.length): number {
    const hash = this.hash(text, start, end);
    const cell = this.cellOf(hash, text, start, end);
    if (this.cells[cell + 1] !== 0) return this.cells[cell + 1] - 1;
    this.append(text, start, end);
    this.cells[cell] = hash;
    this.cells[cell + 1] = this.size;
    if (this.size * 4 > this.cells.length) this.spread();
    return this.size - 1;
  }

  private hash(text: string, start: number, end: number): number {
    let hash = this.seed;
    for (let at = start; at < end; at++) {
      hash = Math.imul(hash ^ text.charCodeAt(at), 0x5bd1e995);
      hash ^= hash >>> 15;
    }
    return hash;
  }

  /** The cell that holds the stretch, or the empty one where it belongs. */
  private cellOf(hash: number, text: string, start: number, end: number): number {
    const { cells } = this;
    const mask = cells.length - 2;
    for (let cell = hash & mask; ; cell = (cell + 2) & mask) {
      const entry = cells[cell + 1];
      if (entry === 0 || (cells[cell] === hash && this.spells(entry - 1, text, start, end))) return cell;
    }
  }

  private spells(number: number, text: string, start: number, end: number): boolean {
    const offset = this.starts[number] - start;
    if (this.starts[number + 1] !== end + offset) return false;
    for (let at = start; at < end; at++) if (this.codes[at + offset] !== text.charCodeAt(at)) return false;
    return true;
  }

  private append(text: string, start: number, end: number): void {
    const offset = this.starts[this.size] - start;
    if (end + offset > this.codes.length) {
      const larger = new Uint16Array(2 * (end + offset));
      larger.set(this.codes);
      this.codes = larger;
    }
    for (let at = start; at < end; at++) this.codes[at + offset] = text.charCodeAt(at);
    this.starts = withRoom(this.starts, this.size + 2);
    this.starts[++this.size] = end + offset;
  }

  private spread(): void {
    const old = this.cells;
    const cells = (this.cells = new Int32Array(2 * old.length));
    const mask = cells.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let cell = old[from] & mask;
      while (cells[cell + 1] !== 0) cell = (cell + 2) & mask;
      cells[cell] = old[from];
      cells[cell + 1] = old[from + 1];
    }
  }
}
