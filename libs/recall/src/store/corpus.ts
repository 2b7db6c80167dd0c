import type { Quantized } from '../meaning/packing.js';
import type { Merges } from '../text/entities.js';
import { decodeFeatures } from '../text/features.js';
import { detached, EntityTable } from './entity-table.js';
import { Lists } from './lists.js';
import { Threads } from './threads.js';
import { Vectors } from './vectors.js';

export interface IndexedMemory {
  /** From `analyze`. */
  features: string;
  /** Unique. Memories may be added in any order. */
  order: number;
  /** Memories with the same thread are neighbours by `order`. */
  thread?: string;
  validFromMs: number;
  /** From 0 to 1, where 0.5 is ordinary. */
  importance: number;
}

const BYTES_PER_SLOT = 72;
const BYTES_PER_STRING = 100;
const BYTES_PER_THREAD = 300;

/** What the index holds, with no regard to who may see it. Lists of slots are in ascending order. */
export class Corpus {
  readonly termNumbers = new Map<string, number>();
  /** A slot is repeated for each time that the memory uses the term. */
  readonly slotsOfTerm = new Lists();

  readonly termsOfSlot = new Lists();
  /** The subject comes first. */
  readonly entitiesOfSlot = new Lists();
  /** -1 for a memory that names nothing. */
  readonly subjects: number[] = [];
  readonly lengths: number[] = [];
  readonly orders: number[] = [];
  readonly validFromMs: number[] = [];
  readonly importances: number[] = [];
  readonly asksQuestion: boolean[] = [];
  readonly threads = new Threads(this.orders);
  readonly entities: EntityTable;
  readonly vectorsByLength = new Map<number, Vectors>();

  constructor(merges: Merges) {
    this.entities = new EntityTable(merges, this.orders, (term) => this.numberTerm(term));
  }

  get size(): number {
    return this.orders.length;
  }

  get approximateBytes(): number {
    const lists = [
      this.entities.ofTerm,
      this.slotsOfTerm,
      this.entities.slots,
      this.entities.slotsAbout,
      this.termsOfSlot,
      this.entitiesOfSlot,
      ...this.vectorsByLength.values(),
    ];
    return (
      lists.reduce((sum, list) => sum + list.bytes, 0) +
      this.size * BYTES_PER_SLOT +
      (this.termNumbers.size + 2 * this.entities.ids.length) * BYTES_PER_STRING +
      this.threads.count * BYTES_PER_THREAD
    );
  }

  add(memory: IndexedMemory): number {
    const { terms, mentions, asksQuestion } = decodeFeatures(memory.features);
    const slot = this.size;

    const termNumbers = terms.map((term) => this.numberTerm(term));
    for (const term of termNumbers) this.slotsOfTerm.push(term, slot);
    this.termsOfSlot.set(slot, termNumbers);

    const entities = this.entities.add(slot, mentions);
    this.entitiesOfSlot.set(slot, entities);

    this.subjects.push(entities.at(0) ?? -1);
    this.lengths.push(terms.length);
    this.orders.push(memory.order);
    this.validFromMs.push(memory.validFromMs);
    this.importances.push(memory.importance);
    this.asksQuestion.push(asksQuestion);
    this.threads.add(slot, memory.thread);
    return slot;
  }

  setVector(slot: number, vector: Quantized): void {
    if (this.orders[slot] === undefined)
      throw new RangeError(`There is no slot ${slot}. Add the memory first.`);
    const { length } = vector.values;
    const vectors = this.vectorsByLength.get(length) ?? new Vectors(length);
    this.vectorsByLength.set(length, vectors);
    vectors.set(slot, vector);
  }

  private numberTerm(term: string): number {
    const known = this.termNumbers.get(term);
    if (known !== undefined) return known;
    this.termNumbers.set(detached(term), this.termNumbers.size);
    return this.termNumbers.size - 1;
  }
}
