import type { Quantized } from '../meaning/packing.js';

const PAGE_BITS = 8;
const PAGE_SLOTS = 1 << PAGE_BITS;

/** The vectors of one length, by slot. They are kept in pages so that growing never copies them. */
export class Vectors {
  private readonly pages: ({ values: Int8Array; scales: Float32Array } | undefined)[] = [];

  constructor(readonly dimensions: number) {}

  get bytes(): number {
    return this.pages.length * PAGE_SLOTS * (this.dimensions + 4);
  }

  set(slot: number, { values, scale }: Quantized): void {
    const page = (this.pages[slot >> PAGE_BITS] ??= {
      values: new Int8Array(PAGE_SLOTS * this.dimensions),
      scales: new Float32Array(PAGE_SLOTS),
    });
    page.values.set(values, (slot % PAGE_SLOTS) * this.dimensions);
    page.scales[slot % PAGE_SLOTS] = scale;
  }

  /** With a vector of length 1. Undefined for a slot that has no vector. */
  cosine(slot: number, unit: Float32Array): number | undefined {
    const page = this.pages[slot >> PAGE_BITS];
    const scale = page?.scales[slot % PAGE_SLOTS];
    if (!page || !scale) return undefined;
    const { values } = page;
    const start = (slot % PAGE_SLOTS) * this.dimensions;
    let sum = 0;
    for (let at = 0; at < unit.length; at++) sum += unit[at] * values[start + at];
    return sum * scale;
  }
}
