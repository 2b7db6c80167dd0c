import { insertRows, type NewEvent, type Recorded, type Sql } from '#event-log';
import type { ChangeAnswered, Dated } from '../events.js';
import { ANSWER_OF } from './decisions.js';
import { routeId } from './ids.js';

export const CHANGE_TABLES = `
  CREATE TABLE repository_routes (
    id text NOT NULL UNIQUE,
    project_id text NOT NULL,
    user_id text NOT NULL,
    repository text NOT NULL,
    revision bigint NOT NULL,
    recorded_at timestamptz NOT NULL,
    requested_by text NOT NULL,
    by_reversal boolean NOT NULL,
    is_open boolean NOT NULL,
    answer text,
    answered_by text,
    by_write boolean,
    accepted_revision bigint,
    before_upgrade boolean,
    PRIMARY KEY (project_id, user_id, repository)
  );
  CREATE INDEX ON repository_routes (user_id, repository);
  CREATE TABLE pool_answers (
    pool_id text NOT NULL,
    user_id text NOT NULL,
    answer text,
    answered_by text NOT NULL,
    PRIMARY KEY (pool_id, user_id)
  )`;

/**
 * Opens the routes that the event's project lacks, for one principal or for all who belong to it. One that was closed
 * has to be accepted afresh, unless the undoing of a quarantine brings it back. One that was declined stays so, or a
 * lead could wipe out the answer by removing the repository and adding it again.
 */
export async function openRoutes(sql: Sql, event: Recorded<NewEvent>, onlyUserId?: string): Promise<void> {
  const { id, subject, revision, recorded_at, principal, causation } = event;
  const seats = await sql.query<{ user_id: string; repositories: string[] }[]>(
    `SELECT user_id, repositories FROM projects p, LATERAL (
       SELECT p.owner_id AS user_id UNION SELECT user_id FROM project_members WHERE project_id = p.id) seat
     WHERE p.id = $1 AND user_id = coalesce($2, user_id) AND repositories <> '{}'`,
    [subject, onlyUserId ?? null],
  );
  if (seats.length === 0) return;
  const by_reversal = causation.reverses !== undefined;
  if (!by_reversal) {
    await sql.query(
      `DELETE FROM repository_routes WHERE project_id = $1 AND user_id = ANY($2) AND repository = ANY($3)
         AND NOT is_open AND answer IS DISTINCT FROM 'declined'`,
      [subject, seats.map(({ user_id }) => user_id), seats[0].repositories],
    );
  }
  const { before_upgrade }: Dated = event.data;
  const opening = {
    revision,
    recorded_at,
    requested_by: principal,
    by_reversal,
    before_upgrade,
    is_open: true,
  };
  await insertRows(
    sql,
    'repository_routes',
    seats.flatMap(({ user_id, repositories }) =>
      repositories.map((repository, place) => ({
        id: routeId(id, user_id, place),
        project_id: subject,
        user_id,
        repository,
        ...opening,
      })),
    ),
    'ON CONFLICT (project_id, user_id, repository) DO UPDATE SET is_open = true',
  );
}

/** `where` is SQL, in which `$2` is the parameter. */
export const closeRoutes = (
  sql: Sql,
  projectId: string,
  where: string,
  parameter: unknown,
): Promise<unknown> =>
  sql.query(`UPDATE repository_routes SET is_open = false WHERE project_id = $1 AND ${where}`, [
    projectId,
    parameter,
  ]);

export function recordAnswer(sql: Sql, event: Recorded<ChangeAnswered>): Promise<unknown> {
  const { type, subject, owner, principal, revision, causation, data } = event;
  const answer = ANSWER_OF[type] ?? null;
  if (!data.pool_id) {
    // An answer that a quarantine takes away or brings back keeps the time and the manner in which it was given.
    return sql.query(
      `UPDATE repository_routes SET answer = $2, answered_by = $3,
         by_write = CASE WHEN $4 THEN by_write ELSE $5 END,
         accepted_revision = CASE WHEN NOT $4 AND $2::text = 'accepted' AND answer IS DISTINCT FROM 'accepted'
           THEN $6 ELSE accepted_revision END
       WHERE id = $1`,
      [subject, answer, principal, causation.reverses !== undefined, data.by_write ?? null, revision],
    );
  }
  return insertRows(
    sql,
    'pool_answers',
    [{ pool_id: data.pool_id, user_id: owner, answer, answered_by: principal }],
    'ON CONFLICT (pool_id, user_id) DO UPDATE SET answer = excluded.answer, answered_by = excluded.answered_by',
  );
}
