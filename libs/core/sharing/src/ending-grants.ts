import type { Scene } from '#verbs';
import type { GrantRevoked } from './events.js';

/** Revokes all that these principals have granted, including what a quarantine has only suspended. */
export async function endGrantsOf({ sql }: Scene, principalIds: string[]): Promise<GrantRevoked[]> {
  const grants = await sql.query<{ id: string; grantor_id: string; grantee_id: string }[]>(
    `SELECT id, grantor_id, grantee_id FROM grants
     WHERE grantor_id = ANY($1) AND (revoked_at IS NULL OR quarantined) ORDER BY revision`,
    [principalIds],
  );
  return grants.map(({ id, grantor_id, grantee_id }) => ({
    type: 'grant.revoked',
    subject: id,
    owner: grantor_id,
    data: { grantee_id },
  }));
}
