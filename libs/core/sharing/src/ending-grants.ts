import type { Scene } from '#verbs';
import type { GrantRevoked } from './events.js';
import { revocableGrantsBy } from './queries.js';

/** Revokes all that these principals have granted, including what a quarantine has only suspended. */
export async function endGrantsOf({ sql }: Scene, principalIds: string[]): Promise<GrantRevoked[]> {
  const grants = await revocableGrantsBy(sql, principalIds);
  return grants.map(({ id, grantor_id, grantee_id }) => ({
    type: 'grant.revoked',
    subject: id,
    owner: grantor_id,
    data: { grantee_id },
  }));
}
