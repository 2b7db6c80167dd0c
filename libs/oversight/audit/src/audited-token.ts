import { controls, PrincipalRow, TokenRow } from '#identity';
import { notFound } from '#kernel';
import { Nested, Page, PageArgs, Text, Time, type Actor, type Scene } from '#verbs';

export class AuditArgs extends PageArgs {
  @Text() token_id!: string;
  @Time({ optional: true, about: 'Included.' }) since?: string;
  @Time({ optional: true, about: 'Excluded.' }) until?: string;
}

export class AuditedToken {
  @Text() token_id!: string;
  @Text() name!: string;
  @Text() user_id!: string;
  @Text({
    about: 'Differs from user_id when an owner or administrator issued it, and may have acted with it.',
  })
  issued_by!: string;
}

export class AuditPage extends Page {
  @Nested(AuditedToken) token!: AuditedToken;
}

/** A principal is audited by itself, by the owners above it, and by administrators and auditors. */
export const audits = (actor: Actor, principal: PrincipalRow): boolean =>
  auditsAll(actor) || controls(actor, principal);

export const auditsAll = ({ roles }: Actor): boolean => roles.includes('admin') || roles.includes('auditor');

export async function auditedToken({ sql, actor }: Scene, id: string): Promise<AuditedToken> {
  const token = await sql.findOneBy(TokenRow, { id });
  const holder = token && (await sql.findOneBy(PrincipalRow, { id: token.principal_id }));
  if (!token || !holder || !audits(actor, holder)) throw notFound('token', id);
  return { token_id: id, name: token.name, user_id: holder.id, issued_by: token.issued_by };
}
