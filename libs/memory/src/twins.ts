import { later, type Instant } from '#kernel';
import { holdsAt, type MemoryFacts } from './memory.js';
import { placementKey } from './rings.js';

const keyOf = (memory: MemoryFacts): string => `${memory.content_hash}${placementKey(memory)}`;

/** One owner's current memories, for finding the one that another would merely repeat. */
export class Twins {
  private readonly byKey = new Map<string, MemoryFacts[]>();

  constructor(
    current: MemoryFacts[],
    private readonly now: Instant,
  ) {
    for (const memory of current) this.add(memory);
  }

  add(memory: MemoryFacts): void {
    this.byKey.set(keyOf(memory), [...(this.byKey.get(keyOf(memory)) ?? []), memory]);
  }

  /** Same text, ring and anchors. One that has lapsed, or not begun, does not stand in for one that holds. */
  of(memory: MemoryFacts): MemoryFacts | undefined {
    const standsIn = (twin: MemoryFacts): boolean =>
      holdsAt(twin, later(this.now, memory.valid_from)) ||
      (twin.valid_from === memory.valid_from && twin.valid_to === memory.valid_to);
    return this.byKey.get(keyOf(memory))?.find((twin) => twin.id !== memory.id && standsIn(twin));
  }
}
