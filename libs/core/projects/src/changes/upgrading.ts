import { PRINCIPALS } from '#identity';
import { difference } from 'es-toolkit';
import type { Sql } from '#event-log';
import type { ChangeAnswered } from '../events.js';
import { departureFrom } from '../members/departures.js';
import type { Departure } from '../members/sides.js';
import { membersOf } from '../queries.js';
import { ProjectRow } from '../rows.js';
import { changeAnswered } from './decisions.js';
import { poolChangeId } from './ids.js';
import { selectRoutes } from './queries.js';

export async function needsUpgrade(sql: Sql): Promise<boolean> {
  const found = await sql.query<unknown[]>(
    `SELECT 1 FROM removals_before_upgrade UNION ALL SELECT 1 FROM pools WHERE before_upgrade
     UNION ALL SELECT 1 FROM repository_routes WHERE before_upgrade LIMIT 1`,
  );
  return found.length > 0;
}

/** Makes SQL that is true if the principal has remembered something in one of the projects after a revision. */
export type HasWritten = (userId: string, projectIds: string, since: string) => string;

/**
 * Changes used to take effect unasked. Whoever has remembered something in the project since one was made counts as
 * having accepted it, so that their writes go on going there. Everybody else is asked.
 */
export async function acceptancesBeforeUpgrade(sql: Sql, hasWritten: HasWritten): Promise<ChangeAnswered[]> {
  const routes = await selectRoutes(
    sql,
    `r.before_upgrade AND r.answer IS NULL AND ${hasWritten('r.user_id', 'ARRAY[r.project_id]', 'r.revision')}`,
    [],
  );
  const pools = await sql.query<{ pool_id: string; user_id: string }[]>(
    `SELECT pool.id AS pool_id, u.id AS user_id FROM pools pool, ${PRINCIPALS} u
     WHERE pool.before_upgrade AND NOT pool.dissolved AND pool.owner_id <> ALL(u.self_and_owners)
       AND NOT EXISTS (SELECT 1 FROM pool_answers WHERE pool_id = pool.id AND user_id = u.id)
       AND ${hasWritten('u.id', 'pool.project_ids', 'pool.revision')}
     ORDER BY pool.revision, u.revision`,
  );
  return [
    ...routes.filter(({ own_doing }) => !own_doing),
    ...pools.map((pool) => ({ id: poolChangeId(pool.pool_id, pool.user_id), ...pool })),
  ].map((change) => changeAnswered(change, 'accepted'));
}

/**
 * The removals from before leaving a project ended grants, for those who have not rejoined. Their agents that are
 * members stay members.
 */
export async function departuresBeforeUpgrade(sql: Sql): Promise<(Departure & { revision: number })[]> {
  const removals = await sql.query<{ project_id: string; user_id: string; revision: number }[]>(
    'SELECT * FROM removals_before_upgrade ORDER BY revision',
  );
  const departures = [];
  for (const { project_id, user_id, revision } of removals) {
    const project = await sql.findOneByOrFail(ProjectRow, { id: project_id });
    const members = await membersOf(sql, project_id);
    const leftLater = removals.filter(
      (other) => other.project_id === project_id && other.revision > revision,
    );
    const { leaving, staying } = await departureFrom(sql, project, [...members, ...leftLater], user_id);
    const gone = difference(
      leaving,
      members.map((member) => member.user_id),
    );
    departures.push({ project_id, leaving: gone, staying, revision });
  }
  return departures;
}
