import type { Scene } from '#verbs';
import { revoke } from './decisions.js';
import type { GrantRevoked } from './events.js';
import { selectGrants } from './queries.js';

/** Revokes all that these principals have granted, including what a quarantine has only suspended. */
export async function endGrantsOf({ sql, now }: Scene, principalIds: string[]): Promise<GrantRevoked[]> {
  // Undoing a quarantine would bring back the grants that it holds.
  const where =
    'grantor_id = ANY($1) AND (revoked_at IS NULL OR quarantined) AND coalesce(expires_at > $2, true)';
  const grants = await selectGrants(sql, where, [principalIds, now]);
  return grants.flatMap((grant) => revoke(grant));
}
