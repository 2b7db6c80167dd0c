import { notFound } from '#kernel';
import type { Scene } from '#verbs';
import { oversees } from './principals/decisions.js';
import { PrincipalRow, TokenRow } from './rows.js';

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
