import { uniq } from 'es-toolkit';
import type { NewEvent } from '#event-log';
import type { MemoryEvent } from '#memory';
import type { Scene } from '#verbs';
import type { SharingEvent } from './events.js';
import { selectGrants, standsAt } from './queries.js';

const MAY_DISCLOSE: string[] = ['memory.restored', 'memory.rescoped', 'grant.carried'] satisfies (
  MemoryEvent | SharingEvent
)['type'][];

/** Whether these events may show a memory to somebody, through a grant of its owner's that they leave standing. */
export async function mayDisclose({ sql, now }: Scene, events: NewEvent[]): Promise<boolean> {
  const grantorIds = uniq(events.filter(({ type }) => MAY_DISCLOSE.includes(type)).map(({ owner }) => owner));
  const revokedIds = events.filter(({ type }) => type === 'grant.revoked').map(({ subject }) => subject);
  const where = `grantor_id = ANY($1) AND g.id <> ALL($2) AND ${standsAt('$3')}`;
  return (await selectGrants(sql, where, [grantorIds, revokedIds, now], '1')).length > 0;
}
