import { search, type RecallQuery, type RecallResult } from './search/search.js';
import { Tally } from './search/tally.js';
import { Corpus, type IndexedMemory } from './store/corpus.js';
import type { Sight } from './store/sight.js';

/**
 * Every memory that one reader might recall. Slots are never removed: a `Sight` masks them, and a search
 * answers exactly as if the visible ones were all that had been added.
 */
export class RecallIndex {
  private readonly corpus = new Corpus();
  private readonly tally = new Tally();

  get size(): number {
    return this.corpus.size;
  }

  get approximateBytes(): number {
    return this.corpus.approximateBytes + this.tally.bytes;
  }

  /** Returns the memory's slot: 0, 1, 2... */
  add(memory: IndexedMemory): number {
    const slot = this.corpus.add(memory);
    this.tally.reserve(slot + 1);
    return slot;
  }

  lengthOf(slot: number): number {
    return this.corpus.lengths[slot];
  }

  search(query: RecallQuery, sight: Sight): RecallResult {
    return search(query, { corpus: this.corpus, tally: this.tally, sight });
  }
}
