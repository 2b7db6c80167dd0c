import { ArrayContains, In } from 'typeorm';
import type { Sql } from '#event-log';
import { notFound } from '#kernel';
import type { Scene } from '#verbs';
import { oversees } from './principals/decisions.js';
import { PrincipalRow, TokenRow } from './rows.js';

export const ownersOf = (sql: Sql, { owner_ids }: PrincipalRow): Promise<PrincipalRow[]> =>
  owner_ids.length === 0 ? Promise.resolve([]) : sql.findBy(PrincipalRow, { id: In(owner_ids) });

export const enabledAdministrators = (sql: Sql): Promise<PrincipalRow[]> =>
  sql.find(PrincipalRow, {
    where: { roles: ArrayContains(['admin']), disabled: false },
    order: { revision: 'ASC' },
  });

export async function overseenPrincipal({ sql, actor }: Scene, id: string): Promise<PrincipalRow> {
  const principal = await sql.findOneBy(PrincipalRow, { id });
  if (!principal || !oversees(actor, principal)) throw notFound('principal', id);
  return principal;
}

export async function overseenToken(
  { sql, actor }: Scene,
  id: string,
): Promise<{ token: TokenRow; holder: PrincipalRow }> {
  const token = await sql.findOneBy(TokenRow, { id });
  const holder = token && (await sql.findOneBy(PrincipalRow, { id: token.principal_id }));
  if (!token || !holder || !oversees(actor, holder)) throw notFound('token', id);
  return { token, holder };
}
