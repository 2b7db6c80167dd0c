import { mentionNamed, withSurvivors, type Merges } from '../text/entities.js';
import type { Entity, Mention } from '../text/features.js';
import { Lists } from './lists.js';
import { VISIBLE } from './sight.js';

/** V8 keeps a piece of 13 characters or more as a view, which would keep all of the features alive. */
export const detached = (piece: string): string =>
  piece.length < 13 ? piece : Buffer.from(piece).toString();

/** The entities of all memories, numbered, with merged ones under the number of their survivor. */
export class EntityTable {
  readonly ids: string[] = [];
  /** The term that spells each entity. */
  readonly terms: number[] = [];
  readonly ofTerm = new Lists();
  readonly slots = new Lists();
  readonly slotsAbout = new Lists();

  private readonly merges: Merges;
  private readonly numbers = new Map<string, number>();
  private readonly firstNames: string[] = [];
  /** By entity and slot, where a memory writes the name in another way than the first to be added. */
  private readonly otherNames = new Map<number, Map<number, string>>();

  constructor(
    merges: Merges,
    private readonly orders: readonly number[],
    private readonly numberTerm: (term: string) => number,
  ) {
    this.merges = withSurvivors(merges);
  }

  get hasMerges(): boolean {
    return this.merges.size > 0;
  }

  isMerged(id: string): boolean {
    return this.merges.has(id);
  }

  numberOf(id: string): number | undefined {
    return this.numbers.get(this.merges.get(id)?.id ?? id);
  }

  /** Returns the numbers of the memory's entities, the subject first. */
  add(slot: number, mentions: Mention[]): number[] {
    const entities: number[] = [];
    for (const mention of mentions) {
      const entity = this.numberOf(mention.id) ?? this.create(mention);
      if (entities.includes(entity)) continue;
      entities.push(entity);
      this.slots.push(entity, slot);
      if (mention.name === this.firstNames[entity] || this.isMerged(mention.id)) continue;
      const names = this.otherNames.get(entity) ?? new Map<number, string>();
      this.otherNames.set(entity, names.set(slot, detached(mention.name)));
    }
    if (entities.length > 0) this.slotsAbout.push(entities[0], slot);
    return entities;
  }

  /** Named as its merge names it, or else as the earliest visible memory does. */
  seenAs(entity: number, marks: Uint8Array): Entity {
    const names = this.otherNames.get(entity);
    let earliest = -1;
    for (const slot of names ? this.slots.get(entity) : []) {
      if (marks[slot] === VISIBLE && (earliest < 0 || this.orders[slot] < this.orders[earliest])) {
        earliest = slot;
      }
    }
    return { id: this.ids[entity], name: names?.get(earliest) ?? this.firstNames[entity] };
  }

  private create(mention: Mention): number {
    const survivor = this.merges.get(mention.id);
    const { id, name } = survivor ?? mention;
    const term = this.numberTerm(survivor ? (mentionNamed(name)?.term ?? id) : mention.term);
    const entity = this.ids.push(detached(id)) - 1;
    this.numbers.set(this.ids[entity], entity);
    this.firstNames.push(detached(name));
    this.terms.push(term);
    this.ofTerm.push(term, entity);
    return entity;
  }
}
