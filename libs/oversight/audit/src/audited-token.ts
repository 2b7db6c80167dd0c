import { controls, overseenToken, PrincipalRow } from '#identity';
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

export async function auditedToken(scene: Scene, id: string): Promise<AuditedToken> {
  const { token, holder } = await overseenToken(scene, id, audits);
  return { token_id: id, name: token.name, user_id: holder.id, issued_by: token.issued_by };
}
