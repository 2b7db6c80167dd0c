import { queryRecords, type Sql } from '#event-log';
import { PRINCIPALS, tokenRevision } from '#identity';
import { reaches, type Scene } from '#verbs';
import { isAccepted, type Route } from './routes.js';

const OWN_DOING = '(NOT r.by_reversal AND r.requested_by = ANY(u.self_and_owners))';

const OPEN_ROUTES = `repository_routes r JOIN ${PRINCIPALS} u ON u.id = r.user_id AND r.is_open`;

/**
 * The open routes, in the order in which a write prefers them: to the principal's own projects, then to those that it
 * has joined, then to the one that a write made for it. `where` is SQL over the routes `r`.
 */
export const selectRoutes = (sql: Sql, where: string, parameters: unknown[]): Promise<Route[]> =>
  queryRecords(
    sql,
    `SELECT r.id, r.project_id, r.user_id, r.repository, r.requested_by, r.recorded_at, r.answer, r.answered_by,
       r.by_write, ${OWN_DOING} AS own_doing, p.name AS project_name, p.owner_id = r.user_id AS owns_project
     FROM ${OPEN_ROUTES} JOIN projects p ON p.id = r.project_id WHERE ${where}
     ORDER BY p.owner_id = r.user_id AND p.implicit, p.owner_id <> r.user_id, p.revision, r.repository`,
    parameters,
  );

export const routesFor = (sql: Sql, userIds: string[], repository: string): Promise<Route[]> =>
  selectRoutes(sql, 'r.user_id = ANY($1) AND r.repository = $2', [userIds, repository]);

export const routesIn = (sql: Sql, userId: string, projectIds: string[]): Promise<Route[]> =>
  selectRoutes(sql, 'r.user_id = $1 AND r.project_id = ANY($2)', [userId, projectIds]);

/** Of the caller's routes with these ids or repositories, those that only a write has accepted. */
export const routesAcceptedByWriting = (
  { sql, actor }: Scene,
  ids: string[],
  repositories: string[],
): Promise<Route[]> =>
  selectRoutes(
    sql,
    `r.user_id = $1 AND r.by_write AND r.answer = 'accepted' AND (r.id = ANY($2) OR r.repository = ANY($3))`,
    [actor.id, ids, repositories],
  );

/** The routes that others opened for these principals, with every rival for the same repository. */
export const routesAround = (sql: Sql, userIds: string[]): Promise<Route[]> =>
  selectRoutes(
    sql,
    `(r.user_id, r.repository) IN (
       SELECT r.user_id, r.repository FROM ${OPEN_ROUTES} WHERE r.user_id = ANY($1) AND NOT ${OWN_DOING})`,
    [userIds],
  );

/** Whether somebody else has opened a route into the project, or pooled it, and the principal has yet to answer. */
export async function hasUnanswered({ sql, actor }: Scene, projectId: string): Promise<boolean> {
  const found = await sql.query<unknown[]>(
    `SELECT 1 FROM repository_routes WHERE project_id = $1 AND user_id = $2 AND is_open AND answer IS NULL
       AND (by_reversal OR requested_by <> ALL($3))
     UNION ALL
     SELECT 1 FROM pools WHERE project_ids @> ARRAY[$1] AND NOT dissolved AND owner_id <> ALL($3)
       AND NOT EXISTS (SELECT 1 FROM pool_answers WHERE pool_id = id AND user_id = $2 AND answer IS NOT NULL)
     LIMIT 1`,
    [projectId, actor.id, [actor.id, ...actor.ownerIds]],
  );
  return found.length > 0;
}

/** The repositories that the principal has declined in any project, even one that no longer lists them. */
export async function declinedRepositories(sql: Sql, userId: string): Promise<string[]> {
  const rows = await sql.query<Pick<Route, 'repository'>[]>(
    `SELECT repository FROM repository_routes WHERE user_id = $1 AND answer = 'declined'`,
    [userId],
  );
  return rows.map(({ repository }) => repository);
}

/**
 * The pinned projects that already had the repository when the token was issued. Whoever pinned it chose them for
 * that, and a pinned token cannot make a private project. There are none if the principal has a project of its own for
 * the repository, or has declined it.
 */
async function pinnedWith({ sql, actor }: Scene, repository: string, routes: Route[]): Promise<string[]> {
  if (routes.some(({ owns_project }) => owns_project)) return [];
  if ((await declinedRepositories(sql, actor.id)).includes(repository)) return [];
  const listings = await selectRoutes(
    sql,
    `r.user_id = p.owner_id AND r.project_id = ANY($1) AND r.repository = $2
       AND r.revision < ${tokenRevision('$3')}`,
    [actor.token.projectIds, repository, actor.token.id],
  );
  return listings.map(({ project_id }) => project_id);
}

/** The project to which the caller's writes that name the repository go, if there is one yet. */
export async function destinationOf(
  scene: Scene,
  repository: string,
  mayDeclare: (projectIds: string[]) => Promise<string[]>,
): Promise<string | undefined> {
  const { sql, actor } = scene;
  const routes = await routesFor(sql, [actor.id], repository);
  const accepted = routes.find((route) => isAccepted(route) && reaches(actor, route.project_id));
  if (accepted || !actor.token.projectIds) return accepted?.project_id;
  return (await mayDeclare(await pinnedWith(scene, repository, routes))).at(0);
}

/** Which of these principals let which of these pools widen their grants. */
export const poolAcceptances = (
  sql: Sql,
  poolIds: string[],
  userIds: string[],
): Promise<{ pool_id: string; user_id: string }[]> =>
  sql.query(
    `SELECT pool.id AS pool_id, u.id AS user_id FROM pools pool JOIN ${PRINCIPALS} u ON u.id = ANY($2)
       LEFT JOIN pool_answers a ON a.pool_id = pool.id AND a.user_id = u.id
     WHERE pool.id = ANY($1) AND (a.answer = 'accepted' OR pool.owner_id = ANY(u.self_and_owners))`,
    [poolIds, userIds],
  );

/** Each standing pool, paired with each principal whose acceptance it would need, and their answer if they gave one. */
export const POOL_REQUESTS = `(
  SELECT pool.id AS pool_id, pool.project_ids, pool.owner_id AS requested_by, pool.recorded_at,
    u.id AS user_id, a.answer, a.answered_by
  FROM pools pool JOIN ${PRINCIPALS} u ON pool.owner_id <> ALL(u.self_and_owners)
    LEFT JOIN pool_answers a ON a.pool_id = pool.id AND a.user_id = u.id
  WHERE NOT pool.dissolved)`;

/** Whose route it is, where it leads, and when it was last accepted. Undefined if it never was. */
export async function lastAcceptance(
  sql: Sql,
  routeId: string,
): Promise<{ user_id: string; project_id: string; revision: number } | undefined> {
  const rows = await sql.query<{ user_id: string; project_id: string; revision: number }[]>(
    `SELECT user_id, project_id, accepted_revision AS revision FROM repository_routes
     WHERE id = $1 AND accepted_revision IS NOT NULL`,
    [routeId],
  );
  return rows.at(0);
}
