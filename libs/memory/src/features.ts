import { setImmediate as nextTurn } from 'node:timers/promises';
import { analyze } from '#recall';
import type { MemoryText } from './events.js';

const MAX_BLOCKING_MS = 10;

const prepared = new WeakMap<MemoryText, string>();

export const featuresOf = (text: MemoryText): string => prepared.get(text) ?? analyze(text);

/** Analyses texts ahead of their write, so that the projection, which runs under the lock, finds the work done. */
export async function prepareFeatures(texts: MemoryText[]): Promise<void> {
  let yieldedAt = performance.now();
  for (const text of texts) {
    prepared.set(text, analyze(text));
    if (performance.now() - yieldedAt < MAX_BLOCKING_MS) continue;
    await nextTurn();
    yieldedAt = performance.now();
  }
}
