import { uniq } from 'es-toolkit';
import { Any } from 'typeorm';
import { subjectsOf, type Recorded, type Sql } from '#event-log';
import type { Scene } from '#verbs';
import type { IdentityEvent } from './events.js';
import { oversees } from './principals/decisions.js';
import { PrincipalRow, TokenRow } from './rows.js';

/** What a quarantine needs to know of a token. */
export type SuspectToken = Pick<TokenRow, 'id' | 'principal_id' | 'role' | 'revoked_at'>;

/** The tokens that these events issued or reinstated, and all those of the accounts that they created. */
export function tokensStemmingFrom(sql: Sql, events: Recorded[]): Promise<SuspectToken[]> {
  const subjects = (...types: IdentityEvent['type'][]): string[] =>
    subjectsOf(events.filter((event) => types.some((type) => type === event.type)));
  return sql.find(TokenRow, {
    where: [
      { id: Any(subjects('token.issued', 'token.reinstated')) },
      { principal_id: Any(subjects('principal.created')) },
    ],
    order: { revision: 'ASC' },
  });
}

export async function overseesHoldersOf({ sql, actor }: Scene, tokenIds: string[]): Promise<boolean> {
  const holders = await sql
    .createQueryBuilder(PrincipalRow, 'principal')
    .where('id IN (SELECT principal_id FROM tokens WHERE id = ANY(:tokenIds))', { tokenIds })
    .getMany();
  return holders.every((holder) => oversees(actor, holder));
}

export const overseesPrincipal = async ({ sql, actor }: Scene, id: string): Promise<boolean> =>
  oversees(actor, await sql.findOneByOrFail(PrincipalRow, { id }));

/** SQL that selects the ids of a principal and of all the agents below it. `id` is SQL too. */
export const selfAndAgentsOf = (id: string): string =>
  `SELECT id FROM principals WHERE id = ${id} OR ${id} = ANY(owner_ids)`;

/** The people who lose their last working owner token if these tokens end, and whether an administrator keeps one. */
export async function lockoutBy(
  { sql, now }: Scene,
  ending: SuspectToken[],
): Promise<{ lockedOut: string[]; leavesAdministrator: boolean }> {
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
  return {
    lockedOut: people.map(({ id }) => id).filter((id) => !stillIn.some((other) => other.id === id)),
    leavesAdministrator: stillIn.some(({ roles }) => roles.includes('admin')),
  };
}
