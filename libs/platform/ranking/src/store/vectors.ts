import type { Quantized } from '../meaning/packing.js';
import { Signatures } from './signatures.js';

const PAGE_BITS = 8;
const PAGE_SLOTS = 1 << PAGE_BITS;

/** The vectors of one length, by slot. They are kept in pages so that growing never copies them. */
export class Vectors {
  readonly signatures: Signatures;
  private readonly pages: ({ values: Int8Array; scales: Float32Array } | undefined)[] = [];

  constructor(readonly dimensions: number) {
    this.signatures = new Signatures(dimensions);
  }

  get bytes(): number {
    return this.pages.length * PAGE_SLOTS * (this.dimensions + 4) + this.signatures.bytes;
  }

  set(slot: number, { values, scale }: Quantized): void {
    const page = (this.pages[slot >> PAGE_BITS] ??= {
      values: new Int8Array(PAGE_SLOTS * this.dimensions),
      scales: new Float32Array(PAGE_SLOTS),
    });
    page.values.set(values, (slot % PAGE_SLOTS) * this.dimensions);
    page.scales[slot % PAGE_SLOTS] = scale;
    this.signatures.set(slot, values);
  }

  /** The mean of the slots' vectors, all of which must exist. */
  centre(slots: number[]): Float32Array {
    const centre = new Float32Array(this.dimensions);
    for (const slot of slots) {
      const page = this.pages[slot >> PAGE_BITS];
      if (!page) continue;
      const start = (slot % PAGE_SLOTS) * this.dimensions;
      const share = page.scales[slot % PAGE_SLOTS] / slots.length;
      for (let at = 0; at < centre.length; at++) centre[at] += share * page.values[start + at];
    }
    return centre;
  }

  /** The dot product, so the cosine if the other has length 1. Undefined for a slot that has no vector. */
  cosine(slot: number, unit: Float32Array): number | undefined {
    const page = this.pages[slot >> PAGE_BITS];
    const scale = page?.scales[slot % PAGE_SLOTS];
    if (!page || !scale) return undefined;
    const { values } = page;
    const start = (slot % PAGE_SLOTS) * this.dimensions;
    // Two sums, so that an addition need not wait for the one before it.
    let even = 0;
    let odd = unit.length % 2 === 0 ? 0 : unit[unit.length - 1] * values[start + unit.length - 1];
    for (let at = 1; at < unit.length; at += 2) {
      even += unit[at - 1] * values[start + at - 1];
      odd += unit[at] * values[start + at];
    }
    return (even + odd) * scale;
  }
}
