import type { Sql } from '#event-log';
import type { Instant } from '#kernel';
import {
  everHeldAt,
  holdsAt,
  isOwn,
  statesKnownAt,
  type Clocks,
  type MemoryFacts,
  type StoredMemory,
} from '#memory';
import { HIDDEN } from '#ranking';
import type { Catalogue } from './slot-table.js';
import { Marks } from './marks.js';
import { markOf, type Viewpoint } from './visibility.js';

/** A viewpoint in the past. It moves the reader's own memories only, and access is still judged now. */
export class Hindsight {
  private constructor(
    private readonly viewpoint: Viewpoint,
    private readonly times: { now: Instant; valid: Instant; known?: Instant },
    /** By id, the own memories whose state then is not simply their present one. */
    private readonly states: Map<string, MemoryFacts>,
  ) {}

  static async load(
    sql: Sql,
    viewpoint: Viewpoint,
    { valid_at, known_at }: Clocks,
    now: Instant,
  ): Promise<Hindsight> {
    const rows = await statesKnownAt(sql, viewpoint.actor.id, known_at);
    // With `known_at` alone, the question is what was believed then to hold then.
    const times = { now, valid: valid_at ?? known_at ?? now, known: known_at };
    return new Hindsight(viewpoint, times, new Map(rows.map((row) => [row.id, row])));
  }

  stateOf(id: string): MemoryFacts | undefined {
    return this.states.get(id);
  }

  /** The memory as it then stood. */
  rewind(memory: StoredMemory): StoredMemory {
    return { ...memory, ...this.states.get(memory.id) };
  }

  markOf(memory: MemoryFacts & { recorded_at: Instant }): number {
    const { now, valid, known } = this.times;
    if (memory.status === 'erased' || (known !== undefined && memory.recorded_at > known)) return HIDDEN;
    if (!isOwn(this.viewpoint.actor, memory)) {
      return holdsAt(memory, now) && holdsAt(memory, valid) ? markOf(memory, this.viewpoint) : HIDDEN;
    }
    const past = this.states.get(memory.id);
    const then = past ? { ...past, sensitive: memory.sensitive } : memory;
    return everHeldAt(then, valid) ? markOf(then, this.viewpoint) : HIDDEN;
  }

  marksOver(catalogue: Catalogue): Marks {
    const marks = new Marks(catalogue);
    marks.grow();
    const instant = (ms: number): Instant => new Date(ms).toISOString();
    catalogue.ids.forEach((id, slot) => {
      const validToMs = catalogue.validToMs[slot];
      const memory = {
        ...catalogue.standings[slot],
        id,
        valid_from: instant(catalogue.validFromMs[slot]),
        valid_to: validToMs === Infinity ? undefined : instant(validToMs),
        recorded_at: instant(catalogue.recordedMs[slot]),
      };
      marks.set(slot, this.markOf(memory));
    });
    return marks;
  }
}
