import { closenessOf, type Calibration } from '../meaning/calibration.js';
import { unitVector } from '../meaning/packing.js';
import { ELSEWHERE, HIDDEN, VISIBLE } from '../store/visibility-mask.js';
import type { Vectors } from '../store/vectors.js';
import { leastCloseness } from './floor.js';
import { PARAMETERS } from './parameters.js';
import { bestOf, type Scores, type View } from './state.js';

export interface Meaning {
  vector: Float32Array;
  calibration: Calibration;
}

/** Undefined for a memory that has no vector. */
export type Closeness = (slot: number) => number | undefined;

/** Added to the mark of a piece of an article. */
const BROAD = ELSEWHERE;

interface Kinds {
  marks: Uint8Array;
  /** By mark. */
  counts: Int32Array;
}

function kindsIn({ corpus, sight }: View): Kinds {
  const marks = sight.marks.slice();
  const counts = new Int32Array(ELSEWHERE + BROAD + 1);
  for (let slot = 0; slot < marks.length; slot++) {
    if (marks[slot] !== HIDDEN && corpus.isBroad[slot]) marks[slot] += BROAD;
    counts[marks[slot]]++;
  }
  return { marks, counts };
}

/** How near in meaning memories are to one query. */
export class Nearness {
  private readonly kinds: Kinds;

  private constructor(
    private readonly vectors: Vectors,
    private readonly unit: Float32Array,
    private readonly calibration: Calibration,
    private readonly view: View,
  ) {
    this.kinds = kindsIn(view);
  }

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

  /**
   * The closest of the slots that bear the mark: `count` memories, closest first, and then as many pieces of articles.
   * On one list, the many pieces of an article would leave no room for the memory that answers.
   */
  nearest(mark: number, count: number): Scores {
    return new Map([mark, mark + BROAD].flatMap((kind) => this.nearestOfKind(kind, count)));
  }

  /** The floor by meaning for a visible slot. Articles do not raise it for memories. */
  floorFor(slot: number): number {
    const { corpus, sight } = this.view;
    return leastCloseness(corpus.isBroad[slot] ? sight.visibleCount : this.kinds.counts[VISIBLE]);
  }

  private nearestOfKind(kind: number, count: number): [slot: number, closeness: number][] {
    const { corpus } = this.view;
    const marked = this.kinds.counts[kind];
    if (marked === 0) return [];
    const rescored = marked <= PARAMETERS.exactUpTo ? marked : Math.max(PARAMETERS.rescored, count);
    const shortlist = this.vectors.signatures.shortlist(
      this.unit,
      this.kinds.marks,
      kind,
      rescored,
      corpus.orders,
    );
    const best = bestOf(shortlist, (slot) => this.closeness(slot) ?? 0, count, corpus);
    return best.filter(([, closeness]) => closeness > 0);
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
