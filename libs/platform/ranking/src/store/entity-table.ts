import { mentionNamed, withSurvivors, type Merges } from '../text/entities.js';
import type { Entity, MentionSpan } from '../text/features.js';
import { Lists } from './lists.js';
import { StringTable } from './string-table.js';
import { VISIBLE } from './visibility-mask.js';

/** The entities of all memories, numbered, with merged ones under the number of their survivor. */
export class EntityTable {
  /** The term that spells each entity. */
  readonly terms: number[] = [];
  readonly ofTerm = new Lists();
  readonly slots = new Lists();
  readonly slotsAbout = new Lists();

  private readonly merges: Merges;
  private readonly ids = new StringTable();
  private readonly names = new StringTable();
  /** Parallel to `slots`: the name as each of those memories writes it. */
  private readonly spellings = new Lists();

  constructor(
    merges: Merges,
    private readonly orders: readonly number[],
    private readonly allTerms: StringTable,
  ) {
    this.merges = withSurvivors(merges);
  }

  get bytes(): number {
    const parts = [this.ofTerm, this.slots, this.slotsAbout, this.ids, this.names, this.spellings];
    return parts.reduce((sum, part) => sum + part.bytes, 8 * this.terms.length);
  }

  get hasMerges(): boolean {
    return this.merges.size > 0;
  }

  isMerged(id: string): boolean {
    return this.merges.has(id);
  }

  numberOf(id: string): number | undefined {
    return this.ids.numberOf(this.merges.get(id)?.id ?? id);
  }

  idOf(entity: number): string {
    return this.ids.textOf(entity);
  }

  /** Returns the numbers of the memory's entities, the subject first. */
  add(slot: number, features: string, mentions: MentionSpan[]): number[] {
    const entities: number[] = [];
    for (const { idAt, termAt, nameAt, end } of mentions) {
      const survivor = this.hasMerges ? this.merges.get(features.slice(idAt, termAt - 1)) : undefined;
      const entity = survivor ? this.ids.intern(survivor.id) : this.ids.intern(features, idAt, termAt - 1);
      if (entities.includes(entity)) continue;
      if (entity === this.terms.length) {
        const term = survivor
          ? this.allTerms.intern(mentionNamed(survivor.name)?.term ?? survivor.id)
          : this.allTerms.intern(features, termAt, nameAt - 1);
        this.terms.push(term);
        this.ofTerm.push(term, entity);
      }
      entities.push(entity);
      this.slots.push(entity, slot);
      this.spellings.push(entity, this.names.intern(features, nameAt, end));
    }
    if (entities.length > 0) this.slotsAbout.push(entities[0], slot);
    return entities;
  }

  /** The entity with the name that its merge gives it, or else the earliest visible memory. One must be visible. */
  withName(entity: number, marks: Uint8Array): Entity {
    const id = this.idOf(entity);
    const slots = this.slots.get(entity);
    let earliest = -1;
    slots.forEach((slot, at) => {
      if (marks[slot] !== VISIBLE) return;
      if (earliest < 0 || this.orders[slot] < this.orders[slots[earliest]]) earliest = at;
    });
    return { id, name: this.merges.get(id)?.name ?? this.names.textOf(this.spellings.get(entity)[earliest]) };
  }
}
