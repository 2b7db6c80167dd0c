import { decodeFeatures, type Mention } from '../text/features.js';
import { Lists } from './lists.js';
import { Threads } from './threads.js';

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

/** V8 keeps a piece of 13 characters or more as a view, which would keep all of the features alive. */
const detached = (piece: string): string => (piece.length < 13 ? piece : Buffer.from(piece).toString());

/** What the index holds, with no regard to who may see it. Lists of slots are in ascending order. */
export class Corpus {
  readonly termNumbers = new Map<string, number>();
  readonly entityNumbers = new Map<string, number>();
  readonly entityIds: string[] = [];
  readonly termOfEntity: number[] = [];
  readonly entitiesOfTerm = new Lists();

  /** A slot is repeated for each time that the memory uses the term. */
  readonly slotsOfTerm = new Lists();
  readonly slotsOfEntity = new Lists();
  readonly slotsAboutEntity = new Lists();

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

  get size(): number {
    return this.orders.length;
  }

  get approximateBytes(): number {
    const lists = [
      this.entitiesOfTerm,
      this.slotsOfTerm,
      this.slotsOfEntity,
      this.slotsAboutEntity,
      this.termsOfSlot,
      this.entitiesOfSlot,
    ];
    return (
      lists.reduce((sum, list) => sum + list.bytes, 0) +
      this.size * BYTES_PER_SLOT +
      (this.termNumbers.size + this.entityNumbers.size) * BYTES_PER_STRING +
      this.threads.count * BYTES_PER_THREAD
    );
  }

  add(memory: IndexedMemory): number {
    const { terms, mentions, asksQuestion } = decodeFeatures(memory.features);
    const slot = this.size;

    const termNumbers = terms.map((term) => this.numberTerm(term));
    for (const term of termNumbers) this.slotsOfTerm.push(term, slot);
    this.termsOfSlot.set(slot, termNumbers);

    const entities = mentions.map((mention) => this.numberEntity(mention));
    for (const entity of entities) this.slotsOfEntity.push(entity, slot);
    if (entities.length > 0) this.slotsAboutEntity.push(entities[0], slot);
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

  private numberTerm(term: string): number {
    const known = this.termNumbers.get(term);
    if (known !== undefined) return known;
    this.termNumbers.set(detached(term), this.termNumbers.size);
    return this.termNumbers.size - 1;
  }

  private numberEntity({ id, term }: Mention): number {
    const known = this.entityNumbers.get(id);
    if (known !== undefined) return known;
    const entity = this.entityIds.push(detached(id)) - 1;
    this.entityNumbers.set(this.entityIds[entity], entity);
    this.termOfEntity.push(this.numberTerm(term));
    this.entitiesOfTerm.push(this.termOfEntity[entity], entity);
    return entity;
  }
}
