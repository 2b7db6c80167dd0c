import type { NewEvent } from '#event-log';
import type { Scene } from '#verbs';
import type { MemoryFacts } from './memory.js';
import type { Memory } from './views.js';

export type ContradictionFlags = Pick<Memory, 'contradictions' | 'superseded_by'>;

/** The port through which memory learns of contradictions. */
export abstract class ContradictionSource {
  /** The open contradictions or the successor of each of the caller's own memories that has any, by id. */
  abstract flagsOn(scene: Scene, own: MemoryFacts[]): Promise<Map<string, ContradictionFlags>>;

  /** The events by which a writer retires one of their memories in favour of another. */
  abstract replacement(memory: MemoryFacts, successor: Pick<MemoryFacts, 'id' | 'valid_from'>): NewEvent[];

  abstract countUnchecked(scene: Scene): Promise<number>;
}
