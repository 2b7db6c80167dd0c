import { closenessOf, type Calibration } from '../meaning/calibration.js';
import { unitVector } from '../meaning/packing.js';
import type { Vectors } from '../store/vectors.js';
import type { View } from './view.js';

export interface Meaning {
  vector: Float32Array;
  calibration: Calibration;
}

/** How near in meaning memories are to one query. */
export class Nearness {
  private constructor(
    private readonly vectors: Vectors,
    private readonly unit: Float32Array,
    private readonly calibration: Calibration,
    private readonly view: View,
  ) {}

  static to(meaning: Meaning | undefined, view: View): Nearness | undefined {
    if (!meaning || view.without.has('meaning')) return undefined;
    const vectors = view.corpus.vectorsByLength.get(meaning.vector.length);
    return vectors && new Nearness(vectors, unitVector(meaning.vector), meaning.calibration, view);
  }

  cosine(slot: number): number | undefined {
    return this.vectors.cosine(slot, this.unit);
  }

  closeness(slot: number): number | undefined {
    const cosine = this.cosine(slot);
    return cosine === undefined ? undefined : closenessOf(cosine, this.calibration);
  }

  /** The slots that bear the mark and may be near. */
  shortlist(mark: number): number[] {
    const { marks } = this.view.sight;
    const slots: number[] = [];
    for (let slot = 0; slot < marks.length; slot++) if (marks[slot] === mark) slots.push(slot);
    return slots;
  }
}
