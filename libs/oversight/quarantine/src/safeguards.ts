import { uniq } from 'es-toolkit';
import { Any } from 'typeorm';
import type { Authored, NewEvent } from '#event-log';
import { oversees, PrincipalRow, type TokenRow } from '#identity';
import { forbidden } from '#kernel';
import { demand, type Call, type Scene } from '#verbs';
import { LISTED } from './report.js';
import type { Reversal } from './undoing/docket.js';

/** These may show a memory to whoever holds a grant from its owner. */
const MAY_DISCLOSE = ['memory.restored', 'memory.rescoped', 'grant.carried'];

export const eventsOf = (reversals: Reversal[], { verb }: Call): (NewEvent & Pick<Authored, 'causation'>)[] =>
  reversals.map(({ event, reverses }) => ({
    ...event,
    causation: { verb: verb.name, reverses: reverses.map(({ id }) => id) },
  }));

/** Somebody who is no longer an administrator cannot reach, through an old token, the people whom it invited. */
export async function demandOversight({ sql, actor }: Scene, credentials: string[]): Promise<void> {
  const holders = await sql
    .createQueryBuilder(PrincipalRow, 'principal')
    .where('id IN (SELECT principal_id FROM tokens WHERE id = ANY(:credentials))', { credentials })
    .getMany();
  if (holders.every((holder) => oversees(actor, holder))) return;
  throw forbidden('In that time this token invited people, whom a quarantine follows. Ask an administrator.');
}

export async function demandRightToDisclose(
  { sql, actor, now }: Scene,
  reversals: Reversal[],
): Promise<void> {
  if (actor.token.canShare) return;
  const events = reversals.map(({ event }) => event);
  const standing = await sql.query<unknown[]>(
    `SELECT 1 FROM grants WHERE grantor_id = ANY($1) AND id <> ALL($2)
       AND revoked_at IS NULL AND (expires_at IS NULL OR expires_at > $3) LIMIT 1`,
    [
      uniq(events.filter(({ type }) => MAY_DISCLOSE.includes(type)).map(({ owner }) => owner)),
      events.filter(({ type }) => type === 'grant.revoked').map(({ subject }) => subject),
      now,
    ],
  );
  if (standing.length > 0) demand(actor, 'share');
}

/** Nobody can issue a token to another person, so one who loses their last owner token has to be told the way back. */
export async function lockoutWarnings({ sql, actor, now }: Scene, ending: TokenRow[]): Promise<string[]> {
  const ids = ending.map(({ id }) => id);
  const losers = uniq(ending.filter(({ role }) => role === 'owner').map(({ principal_id }) => principal_id));
  const stillIn = await sql.query<Pick<PrincipalRow, 'id' | 'roles'>[]>(
    `SELECT id, roles FROM principals p WHERE NOT stopped AND (id = ANY($1) OR 'admin' = ANY(roles)) AND EXISTS (
       SELECT 1 FROM tokens WHERE principal_id = p.id AND id <> ALL($2) AND role = 'owner' AND NOT read_only
         AND revoked_at IS NULL AND coalesce(least(expires_at, lapses_at) > $3, true))`,
    [losers, ids, now],
  );
  const people = await sql.find(PrincipalRow, {
    where: { id: Any(losers), kind: 'human' },
    order: { revision: 'ASC' },
  });
  const lockedOut = people.map(({ id }) => id).filter((id) => !stillIn.some((other) => other.id === id));
  const warnings = [
    ids.includes(actor.token.id) && 'The token that makes this call is among those revoked.',
    lockedOut.length > 0 &&
      `Left with no owner token: ${lockedOut.slice(0, LISTED).join(', ')}. An administrator can undo this quarantine with restore_tokens.`,
    !stillIn.some(({ roles }) => roles.includes('admin')) &&
      'No administrator is left with an owner token. Restart the server with --recover-admin, which writes a new admin.token.',
  ];
  return warnings.filter((warning) => warning !== false);
}
