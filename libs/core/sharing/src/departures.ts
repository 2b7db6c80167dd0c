import { Injectable } from '@nestjs/common';
import { Departures, type Departure } from '#projects';
import type { Scene } from '#verbs';
import { revoke } from './decisions.js';
import type { GrantRevoked } from './events.js';
import { selectGrants, wasEverOfProject } from './queries.js';

const CROSSES = `(grantor_id = ANY($2) AND grantee_id = ANY($3) OR grantor_id = ANY($3) AND grantee_id = ANY($2))`;

/** A grant that a quarantine ended by removing its other party. Undoing the quarantine would bring it back. */
const IS_HELD_BACK = `(quarantined AND left_project_id = $1 AND (grantor_id = ANY($2) OR grantee_id = ANY($2)))`;

/**
 * Ends the project's grants between those who leave and those who stay. One that a quarantine holds is ended too, so
 * that undoing the quarantine cannot bring it back. `revision` leaves those alone that were made after it.
 */
export async function grantsEndedBy(
  { sql, now }: Pick<Scene, 'sql' | 'now'>,
  { project_id, leaving, staying, revision }: Departure & { revision?: number },
): Promise<GrantRevoked[]> {
  const grants = await selectGrants(
    sql,
    `(revoked_at IS NULL OR quarantined) AND (expires_at IS NULL OR expires_at > $4) AND coalesce(g.revision < $5, true)
       AND (${CROSSES} AND ${wasEverOfProject('$1::text')} OR ${IS_HELD_BACK})`,
    [project_id, leaving, staying, now, revision ?? null],
  );
  return grants.flatMap((grant) => revoke(grant, project_id));
}

@Injectable()
export class DepartingGrants {
  constructor(departures: Departures) {
    departures.endings.push(grantsEndedBy);
  }
}
