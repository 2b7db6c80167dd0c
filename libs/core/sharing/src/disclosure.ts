import { uniq } from 'es-toolkit';
import type { NewEvent } from '#event-log';
import type { MemoryEvent } from '#memory';
import type { Scene } from '#verbs';
import type { SharingEvent } from './events.js';

const MAY_DISCLOSE: string[] = ['memory.restored', 'memory.rescoped', 'grant.carried'] satisfies (
  MemoryEvent | SharingEvent
)['type'][];

/** Whether these events may show a memory to somebody, through a grant of its owner's that they leave standing. */
export async function mayDisclose({ sql, now }: Scene, events: NewEvent[]): Promise<boolean> {
  const standing = await sql.query<unknown[]>(
    `SELECT 1 FROM grants WHERE grantor_id = ANY($1) AND id <> ALL($2)
       AND revoked_at IS NULL AND (expires_at IS NULL OR expires_at > $3) LIMIT 1`,
    [
      uniq(events.filter(({ type }) => MAY_DISCLOSE.includes(type)).map(({ owner }) => owner)),
      events.filter(({ type }) => type === 'grant.revoked').map(({ subject }) => subject),
      now,
    ],
  );
  return standing.length > 0;
}
