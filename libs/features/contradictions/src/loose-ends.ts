import { uniq } from 'es-toolkit';
import type { Ruling, Sql } from '#event-log';
import type { BeliefChanged } from '#memory';
import { retiredInFavourOf } from './queries.js';

/**
 * Warnings for the report of a quarantine, each with at most `maxIds` memories. A contradiction ties two memories
 * together, and a quarantine that reverses one side leaves the other to its owner.
 */
export async function looseEnds(sql: Sql, { reversals, kept }: Ruling, maxIds: number): Promise<string[]> {
  const changes = reversals.map(({ event }) => event as BeliefChanged);
  const changedBy = (wanted: string): Set<string> =>
    new Set(changes.filter(({ type }) => type === wanted).map(({ subject }) => subject));
  const restored = changedBy('memory.restored');
  const retired = changedBy('memory.forgotten');
  const builtOn = new Set(
    kept.filter(({ later }) => later && later.type !== 'memory.forgotten').map(({ event }) => event.subject),
  );
  const pairs = await retiredInFavourOf(sql, [...retired, ...builtOn]);
  const changed = new Set(changes.map(({ subject }) => subject));
  const warn = (chosen: typeof pairs, problem: string, cure: string): string[] => {
    const ids = uniq(chosen.map(({ retiring_id }) => retiring_id)).slice(0, maxIds);
    return ids.length > 0 ? [`${problem}: ${ids.join(', ')}. ${cure}`] : [];
  };
  return [
    ...warn(
      pairs.filter(({ retiring_id, keeping_id }) => retired.has(keeping_id) && !changed.has(retiring_id)),
      'Still retired, in favour of a memory that this quarantine retires',
      'Their owner can bring them back with revert_memory.',
    ),
    ...warn(
      pairs.filter(({ retiring_id, keeping_id }) => builtOn.has(keeping_id) && restored.has(retiring_id)),
      'Restored, though later work may have outdated them',
      'Their owner can retire them with forget_memory.',
    ),
  ];
}
