import { groupBy, uniq } from 'es-toolkit';
import { Any } from 'typeorm';
import { queryRecords } from '#event-log';
import { PrincipalRow } from '#identity';
import { notFound } from '#kernel';
import { changesAmong, poolChangeId, routesAround } from '#projects';
import { holds, type Scene } from '#verbs';
import { agentsBelow, isOfProject } from '../queries.js';
import { changeView, type DescribedChange, type ProjectChange } from './views.js';

const STANDS = 'g.revoked_at IS NULL AND (g.expires_at IS NULL OR g.expires_at > $2)';

async function repositoryChanges({ sql, now }: Scene, userIds: string[]): Promise<DescribedChange[]> {
  const routes = changesAmong(await routesAround(sql, userIds));
  if (routes.length === 0) return [];
  const grants = await sql.query<{ grantor_id: string; project_id: string; grantee_id: string }[]>(
    `SELECT grantor_id, project_id, grantee_id FROM grants g
     WHERE grantor_id = ANY($1) AND project_id = ANY($3) AND ${STANDS} ORDER BY revision`,
    [userIds, now, uniq(routes.map(({ project_id }) => project_id))],
  );
  const grantsOf = groupBy(grants, ({ grantor_id, project_id }) => `${grantor_id} ${project_id}`);
  return routes.map((route) => ({
    ...route,
    projects: [{ id: route.project_id, name: route.project_name }],
    grantee_ids: uniq(
      grantsOf[`${route.user_id} ${route.project_id}`]?.map(({ grantee_id }) => grantee_id) ?? [],
    ),
  }));
}

/** A pool is put only to those who have a grant that it would widen. Nobody else need learn of it. */
async function poolChanges({ sql, now }: Scene, userIds: string[]): Promise<DescribedChange[]> {
  const isShared = `EXISTS (SELECT 1 FROM grants g WHERE g.grantor_id = u.id AND ${STANDS} AND ${isOfProject('p.id')})`;
  const isJoined = `(p.owner_id = u.id OR EXISTS (SELECT 1 FROM project_members WHERE project_id = p.id AND user_id = u.id))`;
  const pools = await queryRecords<Omit<DescribedChange, 'id'> & { pool_id: string }>(
    sql,
    `SELECT pool.id AS pool_id, u.id AS user_id, pool.owner_id AS requested_by, pool.recorded_at, a.answer, a.answered_by,
       cardinality(pool.project_ids) AS size,
       (SELECT coalesce(jsonb_agg(jsonb_strip_nulls(jsonb_build_object(
           'id', p.id, 'name', CASE WHEN ${isJoined} THEN p.name END)) ORDER BY p.revision), '[]')
         FROM projects p WHERE p.id = ANY(pool.project_ids) AND (${isJoined} OR ${isShared})) AS projects
     FROM pools pool JOIN principals u ON u.id = ANY($1) AND pool.owner_id <> ALL(u.owner_ids || u.id)
       LEFT JOIN pool_answers a ON a.pool_id = pool.id AND a.user_id = u.id
     WHERE NOT pool.dissolved AND (a.answer IS NOT NULL
       OR EXISTS (SELECT 1 FROM projects p WHERE p.id = ANY(pool.project_ids) AND ${isShared}))`,
    [userIds, now],
  );
  return pools.map((pool) => ({ ...pool, id: poolChangeId(pool.pool_id, pool.user_id) }));
}

/**
 * The changes that concern the caller, and with an `owner` token those of the agents below it. A pinned token has none,
 * since a change moves writes between projects that it may not reach.
 */
async function describedChanges(scene: Scene): Promise<DescribedChange[]> {
  const { actor } = scene;
  if (!holds(actor, 'read_account')) return [];
  const userIds = [actor.id, ...(actor.token.role === 'owner' ? await agentsBelow(scene) : [])];
  return [...(await repositoryChanges(scene, userIds)), ...(await poolChanges(scene, userIds))];
}

export async function demandChange(scene: Scene, id: string): Promise<DescribedChange> {
  const change = (await describedChanges(scene)).find((each) => each.id === id);
  if (!change) throw notFound('change', id);
  return change;
}

export async function changesFor(scene: Scene): Promise<ProjectChange[]> {
  const changes = await describedChanges(scene);
  if (changes.length === 0) return [];
  const ids = changes.flatMap(({ user_id, requested_by, grantee_ids = [] }) => [
    user_id,
    requested_by,
    ...grantee_ids,
  ]);
  const principals = await scene.sql.findBy(PrincipalRow, { id: Any(uniq(ids)) });
  const names = new Map(principals.map(({ id, name }) => [id, name]));
  return changes.map((change) => changeView(change, scene.actor.id, (id) => names.get(id) ?? id));
}

/** The memories that were written in a repository's project, or moved there, since it was last accepted. Undefined if it never was. */
export async function memoriesSinceAccepting(
  { sql }: Scene,
  changeId: string,
): Promise<string[] | undefined> {
  const rows = await sql.query<{ id: string | null }[]>(
    `SELECT m.id FROM repository_routes r LEFT JOIN memories m
       ON m.owner_id = r.user_id AND m.project_id = r.project_id AND m.status = 'current'
       AND (m.revision >= r.accepted_revision OR EXISTS (
         SELECT 1 FROM past_states s WHERE s.id = m.id AND s.until_revision >= r.accepted_revision
           AND s.project_id IS DISTINCT FROM r.project_id))
     WHERE r.id = $1 AND r.accepted_revision IS NOT NULL ORDER BY m.revision DESC`,
    [changeId],
  );
  return rows.length > 0 ? rows.flatMap(({ id }) => id ?? []) : undefined;
}
