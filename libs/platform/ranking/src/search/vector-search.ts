import { closenessOf, type Calibration } from '../meaning/calibration.js';
import { unitVector } from '../meaning/packing.js';
import type { Vectors } from '../store/vectors.js';
import { ELSEWHERE, HIDDEN, VISIBLE } from '../store/visibility-mask.js';
import { leastCloseness } from './floor.js';
import { PARAMETERS } from './parameters.js';
import { bestOf, type Scores, type SearchState } from './state.js';

export interface Meaning {
  vector: Float32Array;
  calibration: Calibration;
}

/** Undefined for a memory that has no vector. */
export type Closeness = (slot: number) => number | undefined;

/** Added to the mark of a piece of an article, which gives pieces marks of their own. */
const FROM_ARTICLE = ELSEWHERE;

/** The mask's marks, with pieces of articles told apart from memories. */
interface Kinds {
  marks: Uint8Array;
  /** How many slots bear each mark. */
  counts: Int32Array;
}

function kindsIn({ corpus, mask }: SearchState): Kinds {
  const marks = mask.marks.slice();
  const counts = new Int32Array(ELSEWHERE + FROM_ARTICLE + 1);
  for (let slot = 0; slot < marks.length; slot++) {
    if (marks[slot] !== HIDDEN && corpus.isFromArticle[slot]) marks[slot] += FROM_ARTICLE;
    counts[marks[slot]]++;
  }
  return { marks, counts };
}

/** Compares one query's vector with those of the memories. */
export class VectorSearch {
  private readonly kinds: Kinds;

  private constructor(
    private readonly vectors: Vectors,
    private readonly unit: Float32Array,
    private readonly calibration: Calibration,
    private readonly state: SearchState,
  ) {
    this.kinds = kindsIn(state);
  }

  static for(meaning: Meaning | undefined, state: SearchState): VectorSearch | undefined {
    if (!meaning || state.without.has('meaning')) return undefined;
    const vectors = state.corpus.vectorsByLength.get(meaning.vector.length);
    return vectors && new VectorSearch(vectors, unitVector(meaning.vector), meaning.calibration, state);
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
    return new Map([mark, mark + FROM_ARTICLE].flatMap((kind) => this.nearestOfKind(kind, count)));
  }

  /** The floor by meaning for a visible slot. Articles do not raise it for memories. */
  floorFor(slot: number): number {
    const { corpus, mask } = this.state;
    return leastCloseness(corpus.isFromArticle[slot] ? mask.visibleCount : this.kinds.counts[VISIBLE]);
  }

  private nearestOfKind(kind: number, count: number): [slot: number, closeness: number][] {
    const { corpus } = this.state;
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
