import { uniq } from 'es-toolkit';
import { inPages, type FactSource, type Recorded } from '#event-log';
import type { MemoryFacts } from '../memory.js';
import { currentWithText, lineagesOf } from '../queries.js';

export interface Version extends MemoryFacts {
  revision: number;
}

export interface Lineages {
  /** Every version of every memory concerned, by id. */
  memories: Map<string, Version>;
  /** Current memories with the text of a version that is not current. */
  twins: MemoryFacts[];
}

/** An event concerns the memory that its data names, or else its subject. */
const memoryIdOf = ({ subject, data }: Recorded): string =>
  (data as { memory_id?: string }).memory_id ?? subject;

/** An accepted recap item shares its id with the receiver's memory, whose events are no concern of the item's author. */
export const withinLineages = (history: Recorded[], { memories }: Lineages): Recorded[] =>
  history.filter((event) => memories.has(memoryIdOf(event)));

export const lineageSource: FactSource<Lineages> = {
  async load(sql, targets) {
    const versions = await inPages(uniq(targets.map(memoryIdOf)), (ids) => lineagesOf(sql, ids));
    const retired = versions.filter(({ status }) => status !== 'current');
    const hashes = uniq(retired.flatMap(({ content_hash }) => content_hash ?? []));
    return {
      memories: new Map(versions.map((version) => [version.id, version])),
      twins: await inPages(hashes, (page) => currentWithText(sql, page)),
    };
  },
  relatives: ({ memories }) => [...memories.values()],
};
