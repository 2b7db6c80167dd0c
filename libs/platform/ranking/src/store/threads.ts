import { VISIBLE } from './visibility-mask.js';

interface Thread {
  slots: number[];
  isSorted: boolean;
}

/** Which memories were written just before and after each other in one context. */
export class Threads {
  private readonly byName = new Map<string, Thread>();
  private readonly threadOf: (Thread | undefined)[] = [];
  private readonly positions: number[] = [];

  constructor(private readonly orders: readonly number[]) {}

  get count(): number {
    return this.byName.size;
  }

  add(slot: number, name?: string): void {
    const thread = name === undefined ? undefined : this.named(name);
    this.threadOf.push(thread);
    this.positions.push(thread?.slots.length ?? 0);
    if (!thread) return;
    const last = thread.slots.at(-1);
    if (last !== undefined && this.orders[last] > this.orders[slot]) thread.isSorted = false;
    thread.slots.push(slot);
  }

  /** The same for all slots of one thread. */
  identityOf(slot: number): object | undefined {
    return this.threadOf[slot];
  }

  /** The nearest visible slot before (-1) or after (1) this one. */
  neighbour(slot: number, direction: -1 | 1, marks: Uint8Array): number | undefined {
    const thread = this.threadOf[slot];
    if (!thread) return undefined;
    if (!thread.isSorted) this.sort(thread);
    const { slots } = thread;
    for (let at = this.positions[slot] + direction; at >= 0 && at < slots.length; at += direction) {
      if (marks[slots[at]] === VISIBLE) return slots[at];
    }
    return undefined;
  }

  private named(name: string): Thread {
    const thread = this.byName.get(name) ?? { slots: [], isSorted: true };
    if (thread.slots.length === 0) this.byName.set(name, thread);
    return thread;
  }

  // Put off until needed: inserting in place would make a load in reverse order quadratic.
  private sort(thread: Thread): void {
    thread.slots.sort((a, b) => this.orders[a] - this.orders[b]);
    thread.slots.forEach((slot, position) => (this.positions[slot] = position));
    thread.isSorted = true;
  }
}
