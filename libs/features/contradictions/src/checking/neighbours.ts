import type { Placement } from '#memory';
import { shareGround } from '../decisions.js';

const MAX_NEIGHBOURS = 8;
/** The rarest terms are followed first, each back through its latest uses. These bound the work for one memory. */
const MAX_USES_PER_TERM = 128;
const MAX_USES = 320;
const MAX_SHORTLIST = 24;
/** The part of the shorter memory's weight that both must have, rare terms weighing more. */
const LEAST_OVERLAP = 0.1;

export interface Entry extends Placement {
  id: string;
  revision: number;
  isCurrent: boolean;
}

interface Slot {
  entry: Entry;
  /** For each of its terms, the list of all that use it. */
  terms: Slot[][];
  /** Scratch space of one search, and zero between searches. */
  score: number;
}

/** One owner's short memories by their terms, for finding the few that a new one could contradict. */
export class Neighbours {
  private readonly slots = new Map<string, Slot>();
  private readonly usesOf = new Map<string, Slot[]>();

  get size(): number {
    return this.slots.size;
  }

  /** Takes memories in the order in which they were written. */
  add(entry: Entry, terms: string[]): void {
    const slot: Slot = { entry, terms: [], score: 0 };
    for (const term of new Set(terms)) {
      const uses = this.usesOf.get(term) ?? [];
      if (uses.push(slot) === 1) this.usesOf.set(term, uses);
      slot.terms.push(uses);
    }
    this.slots.set(entry.id, slot);
  }

  update(entry: Entry): void {
    const slot = this.slots.get(entry.id);
    if (slot) slot.entry = entry;
  }

  /** The ids of the current memories on the same ground, written before a revision, that are most like this one. */
  of(id: string, beforeRevision: number): string[] {
    const slot = this.slots.get(id);
    if (!slot?.entry.isCurrent) return [];
    const own = this.weightOf(slot.terms);
    return this.shortlist(slot, beforeRevision)
      .map(({ entry, terms }) => {
        const shared = this.weightOf(terms.filter((uses) => slot.terms.includes(uses)));
        const theirs = this.weightOf(terms);
        return {
          entry,
          likeness: shared >= LEAST_OVERLAP * Math.min(own, theirs) ? shared / (own + theirs) : 0,
        };
      })
      .filter(({ likeness }) => likeness > 0)
      .sort((a, b) => b.likeness - a.likeness || b.entry.revision - a.entry.revision)
      .slice(0, MAX_NEIGHBOURS)
      .map(({ entry }) => entry.id);
  }

  private weightOf(terms: Slot[][]): number {
    return terms.reduce((sum, uses) => sum + Math.log(2 + this.slots.size / uses.length), 0);
  }

  private shortlist(slot: Slot, beforeRevision: number): Slot[] {
    const met: Slot[] = [];
    let budget = MAX_USES;
    for (const uses of slot.terms.toSorted((a, b) => a.length - b.length)) {
      const weight = this.weightOf([uses]);
      const end = uses.findLastIndex(({ entry }) => entry.revision < beforeRevision) + 1;
      for (let at = end - 1; at >= Math.max(0, end - MAX_USES_PER_TERM) && budget > 0; at--, budget--) {
        if (uses[at].score === 0) met.push(uses[at]);
        uses[at].score += weight;
      }
    }
    const best = met
      .filter(({ entry }) => entry.isCurrent && shareGround(slot.entry, entry))
      .sort((a, b) => b.score - a.score)
      .slice(0, MAX_SHORTLIST);
    for (const other of met) other.score = 0;
    return best;
  }
}
