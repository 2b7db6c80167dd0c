import { RecallIndex } from '#recall';
import type { Standing } from '../memory.js';

export interface Entry {
  id: string;
  revision: number;
  standing: Standing;
  /** The owner and context in which it was written, which a change of ring does not alter. */
  thread?: string;
  validFromMs: number;
  validToMs: number;
  importance: number;
  features: string;
}

const BYTES_PER_ENTRY = 160;

/** The memories that one reader might recall: their search index, and by slot what decides whether they show. */
export class Catalogue {
  readonly index = new RecallIndex();
  readonly ids: string[] = [];
  readonly validFromMs: number[] = [];
  readonly validToMs: number[] = [];
  /** Slots share one object for each distinct standing, so that access is judged once for them all. */
  readonly standings: Standing[] = [];
  /** Slots whose entry was replaced, in order. A cached view catches up from it. */
  readonly changedSlots: number[] = [];
  private readonly slots = new Map<string, number>();
  private readonly distinctStandings = new Map<string, Standing>();

  get approximateBytes(): number {
    return this.index.approximateBytes + BYTES_PER_ENTRY * (this.ids.length + this.distinctStandings.size);
  }

  put(entry: Entry): void {
    let slot = this.slots.get(entry.id);
    if (slot === undefined) slot = this.add(entry);
    else this.changedSlots.push(slot);
    this.standings[slot] = this.shared(entry.standing);
    this.validFromMs[slot] = entry.validFromMs;
    this.validToMs[slot] = entry.validToMs;
  }

  private add({ id, revision, thread, validFromMs, importance, features }: Entry): number {
    const slot = this.index.add({ features, order: revision, thread, validFromMs, importance });
    this.slots.set(id, slot);
    this.ids[slot] = id;
    return slot;
  }

  private shared(standing: Standing): Standing {
    const key = JSON.stringify(standing);
    const known = this.distinctStandings.get(key);
    if (!known) this.distinctStandings.set(key, standing);
    return known ?? standing;
  }
}
