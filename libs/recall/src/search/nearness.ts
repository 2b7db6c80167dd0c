import { closenessOf, type Calibration } from '../meaning/calibration.js';
import { unitVector } from '../meaning/packing.js';
import { VISIBLE } from '../store/sight.js';
import type { Vectors } from '../store/vectors.js';
import { PARAMETERS } from './parameters.js';
import { bestOf, type Scores, type View } from './view.js';

export interface Meaning {
  vector: Float32Array;
  calibration: Calibration;
}

/** Undefined for a memory that has no vector. */
export type Closeness = (slot: number) => number | undefined;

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

  /** The closest of the slots that bear the mark, closest first. */
  nearest(mark: number, count: number): Scores {
    const { corpus, sight } = this.view;
    const marked = mark === VISIBLE ? sight.visibleCount : sight.elsewhereCount;
    const rescored = marked <= PARAMETERS.exactUpTo ? marked : Math.max(PARAMETERS.rescored, count);
    const shortlist = this.vectors.signatures.shortlist(
      this.unit,
      sight.marks,
      mark,
      rescored,
      corpus.orders,
    );
    const best = bestOf(shortlist, (slot) => this.closeness(slot) ?? 0, count, corpus);
    return new Map(best.filter(([, closeness]) => closeness > 0));
  }

  /** Closeness that discounts what these memories have in common, as rarity does for a word in all of them. */
  apartFrom(slots: number[]): Closeness {
    const centre = this.vectors.centre(slots);
    const query = this.unit.map((value, at) => value - PARAMETERS.commonDiscount * centre[at]);
    const meanLoss = PARAMETERS.commonDiscount * centre.reduce((sum, value) => sum + value * value, 0);
    const known = new Map<number, number | undefined>();
    return (slot) => {
      if (!known.has(slot)) {
        const cosine = this.vectors.cosine(slot, query);
        known.set(slot, cosine === undefined ? undefined : closenessOf(cosine + meanLoss, this.calibration));
      }
      return known.get(slot);
    };
  }
}
