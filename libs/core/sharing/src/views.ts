import { recallWith, RecallWith } from '#memory';
import { Choice, Nested, reaches, Text, TextList, Time, type Scene } from '#verbs';
import { termsOf } from './decisions.js';
import type { Origin } from './events.js';
import { GRANT_STATUSES, isPartyTo, statusOf, type GrantStatus } from './grant.js';
import type { VisibleGrant } from './queries.js';

export class GrantView {
  @Text() grant_id!: string;
  @Choice(GRANT_STATUSES, {
    about: 'suspended: sharing is off, the grantor is disabled, or the grantee is not marked.',
  })
  status!: GrantStatus;

  @Text() grantor_user_id!: string;
  @Text() grantor_name!: string;
  @Text() grantee_user_id!: string;
  @Text() grantee_name!: string;
  @Choice(['share', 'grant_back', 'team']) origin!: Origin;
  @Text({ optional: true }) memory_id?: string;
  @Text({ optional: true }) context_id?: string;
  @Text({ optional: true }) project_id?: string;
  @Text({ optional: true }) bound_project_id?: string;
  @Text({ optional: true }) bound_context_id?: string;
  @TextList({ optional: true, about: 'The pins of the token that shared a context.' })
  within_project_ids?: string[];
  @Nested(RecallWith, {
    optional: true,
    about: 'What the grantee has to declare. Only while it shows something.',
  })
  recall_with?: RecallWith;

  @Time() valid_from!: string;
  @Time({ optional: true, about: 'The earlier of its expiry and its revocation.' }) valid_to?: string;
  @Time() recorded_at!: string;
  @Time({ optional: true }) expires_at?: string;
  @Time({ optional: true }) revoked_at?: string;
  @Text({ optional: true }) revoked_by?: string;
  @Text({ optional: true, about: 'It ended because one of the two left this project.' })
  left_project_id?: string;
}

export function grantView({ grant, memory }: VisibleGrant, { actor, now }: Scene): GrantView {
  const status = statusOf(grant, now);
  // Where a memory sits is not the grantee's to know once they cannot see it.
  const showsSomething =
    status === 'live' &&
    isPartyTo(actor, grant) &&
    (!memory ||
      (memory.status === 'current' && memory.scope !== 'task' && reaches(actor, memory.project_id)));
  return {
    grant_id: grant.id,
    status,
    grantor_user_id: grant.grantor_id,
    grantor_name: grant.grantor_name,
    grantee_user_id: grant.grantee_id,
    grantee_name: grant.grantee_name,
    origin: grant.origin,
    ...termsOf(grant),
    recall_with: showsSomething ? recallWith(grant, memory) : undefined,
    valid_from: grant.recorded_at,
    valid_to: [grant.expires_at, grant.revoked_at].sort()[0],
    recorded_at: grant.recorded_at,
    revoked_at: grant.revoked_at,
    revoked_by: grant.revoked_by,
    left_project_id: reaches(actor, grant.left_project_id) ? grant.left_project_id : undefined,
  };
}
