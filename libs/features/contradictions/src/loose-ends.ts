import { uniq } from 'es-toolkit';
import type { Sql } from '#event-log';
import type { BeliefChanged } from '#memory';
import { LISTED } from './report.js';
import type { Ruling } from './undoing/docket.js';

/** A contradiction ties two memories together, and a quarantine that reverses one side leaves the other to its owner. */
export async function looseEnds(sql: Sql, { reversals, kept }: Ruling): Promise<string[]> {
  const changes = reversals.map(({ event }) => event as BeliefChanged);
  const restored = new Set(
    changes.filter(({ type }) => type === 'memory.restored').map(({ subject }) => subject),
  );
  const retired = new Set(
    changes.filter(({ type }) => type === 'memory.forgotten').map(({ subject }) => subject),
  );
  const builtOn = new Set(
    kept.filter(({ later }) => later && later.type !== 'memory.forgotten').map(({ event }) => event.subject),
  );
  const pairs = await sql.query<{ retiring_id: string; keeping_id: string }[]>(
    `SELECT retiring_id, keeping_id FROM contradictions JOIN memories older ON older.id = retiring_id
     WHERE keeping_id = ANY($1) AND state IN ('retired', 'approved') AND older.status = 'superseded'
     ORDER BY contradictions.revision`,
    [[...retired, ...builtOn]],
  );
  const changed = new Set(changes.map(({ subject }) => subject));
  const warn = (chosen: typeof pairs, problem: string, cure: string): string[] => {
    const ids = uniq(chosen.map(({ retiring_id }) => retiring_id)).slice(0, LISTED);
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
