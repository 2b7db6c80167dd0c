import { queryRecords, type Sql } from '#event-log';
import { agentsOf, findByIdOrEmail, PrincipalRow, PRINCIPALS } from '#identity';
import { notFound, Refusal, type Instant } from '#kernel';
import { LENT_BY_WIDE_GRANT, loadFacts, MEMORY_FACTS, PAST_FACTS, type MemoryFacts } from '#memory';
import { demand, holds, type Scene } from '#verbs';
import { hasEnded, isVisibleTo, type GrantFacts } from './grant.js';

const SHARING_ON = 'coalesce((SELECT is_on FROM sharing_switches ORDER BY revision DESC LIMIT 1), false)';

export async function isSharingOn(sql: Sql): Promise<boolean> {
  const [{ is_on }] = await sql.query<{ is_on: boolean }[]>(`SELECT ${SHARING_ON} AS is_on`);
  return is_on;
}

/** Whether sharing was on by both a revision and a time. */
export async function wasSharingOn(sql: Sql, revision: number, time: Instant): Promise<boolean> {
  const [last] = await sql.query<{ is_on: boolean }[]>(
    'SELECT is_on FROM sharing_switches WHERE revision <= $1 AND recorded_at <= $2 ORDER BY revision DESC LIMIT 1',
    [revision, time],
  );
  return last?.is_on ?? false;
}

export async function demandSharingOn(sql: Sql): Promise<void> {
  if (await isSharingOn(sql)) return;
  throw new Refusal(
    'sharing_disabled',
    'Sharing is switched off on this server. An administrator can run: engram sharing on',
  );
}

/** Oldest first. `where` is SQL over `grants g`. */
export function selectGrants(
  sql: Sql,
  where: string,
  parameters: unknown[],
  limit = 'ALL',
): Promise<GrantFacts[]> {
  return queryRecords(
    sql,
    `SELECT g.id, grantor_id, grantee_id, origin, memory_id, context_id, project_id, bound_project_id, bound_context_id,
       memory_project_id, earlier_memory_ids, within_project_ids, recorded_at, expires_at, revoked_at, revoked_by, quarantined, lapses,
       left_project_id,
       ${SHARING_ON} AS sharing_on,
       grantor.name AS grantor_name, grantor.stopped AS grantor_stopped,
       grantee.name AS grantee_name, grantee.grantee AS grantee_marked
     FROM grants g JOIN ${PRINCIPALS} grantor ON grantor.id = grantor_id JOIN ${PRINCIPALS} grantee ON grantee.id = grantee_id
     WHERE ${where} ORDER BY g.revision LIMIT ${limit}`,
    parameters,
  );
}

/**
 * SQL that is true of a grant `g` that names the project, is bound to it, or lends something anchored in it.
 * `project` is an SQL expression.
 */
export const isOfProject = (project: string): string =>
  `(${project} IN (g.project_id, g.bound_project_id) OR ${project} = ANY(g.within_project_ids)
    OR EXISTS (SELECT 1 FROM ${MEMORY_FACTS} m WHERE m.id = g.memory_id AND m.project_id = ${project})
    OR g.within_project_ids IS NULL AND EXISTS (
      SELECT 1 FROM ${MEMORY_FACTS} m WHERE m.owner_id = g.grantor_id AND m.context_id = g.context_id
        AND m.project_id = ${project} AND ${LENT_BY_WIDE_GRANT}))`;

/**
 * Also true of a grant of a context that has ever been used in the project, since it would lend the next memory there.
 */
export const wasEverOfProject = (project: string): string => {
  const isAnchored = `m.owner_id = g.grantor_id AND m.context_id = g.context_id AND m.project_id = ${project}`;
  return `(${isOfProject(project)} OR g.within_project_ids IS NULL AND (
    EXISTS (SELECT 1 FROM ${MEMORY_FACTS} m WHERE ${isAnchored}) OR EXISTS (SELECT 1 FROM ${PAST_FACTS} m WHERE ${isAnchored})))`;
};

/** SQL that is true of a grant `g` that is neither revoked nor expired. It may still be suspended. */
export const standsAt = (now: string): string =>
  `g.revoked_at IS NULL AND coalesce(g.expires_at > ${now}, true)`;

/** Those of these memories that a grant covers singly, be it live or suspended. */
export async function singlyGranted(sql: Sql, ids: string[], now: Instant): Promise<Set<string>> {
  const rows = await sql.query<{ memory_id: string }[]>(
    `SELECT memory_id FROM grants g WHERE memory_id = ANY($1) AND ${standsAt('$2')}`,
    [ids, now],
  );
  return new Set(rows.map(({ memory_id }) => memory_id));
}

/**
 * The grants that a memory's owner had made by a revision and a time, less those that only ever named other memories.
 */
export const grantsMadeBy = (
  sql: Sql,
  { id, owner_id }: Pick<MemoryFacts, 'id' | 'owner_id'>,
  revision: number,
  time: Instant,
): Promise<GrantFacts[]> =>
  selectGrants(
    sql,
    `g.revision <= $1 AND recorded_at <= $2 AND grantor_id = $3
       AND (memory_id IS NULL OR memory_id = $4 OR $4 = ANY(earlier_memory_ids))`,
    [revision, time, owner_id, id],
  );

/** The grants of this one memory that have not ended. */
export const grantsOfMemory = async ({ sql, now }: Scene, memoryId: string): Promise<GrantFacts[]> =>
  (await selectGrants(sql, 'memory_id = $1', [memoryId])).filter((grant) => !hasEnded(grant, now));

export interface VisibleGrant {
  grant: GrantFacts;
  /** The memory, for a grant of just one. Seeing the grant does not mean that the caller may see this. */
  memory?: MemoryFacts;
}

export async function withMemories(sql: Sql, grants: GrantFacts[]): Promise<VisibleGrant[]> {
  const memories = await loadFacts(
    sql,
    grants.flatMap((grant) => grant.memory_id ?? []),
  );
  return grants.map((grant) => ({ grant, memory: memories.get(grant.memory_id ?? '') }));
}

export const onlyVisible = async ({ sql, actor }: Scene, grants: GrantFacts[]): Promise<VisibleGrant[]> =>
  (await withMemories(sql, grants)).filter(({ grant, memory }) => isVisibleTo(actor, grant, memory));

export const visibleGrants = async (scene: Scene, ids: string[]): Promise<VisibleGrant[]> =>
  onlyVisible(scene, await selectGrants(scene.sql, 'g.id = ANY($1)', [ids]));

export async function demandGrant(scene: Scene, id: string): Promise<VisibleGrant> {
  const [found] = await visibleGrants(scene, [id]);
  if (!found) throw notFound('grant', id);
  return found;
}

/** All the agents below the caller, at any depth. */
export async function agentsBelow({ sql, actor }: Scene): Promise<string[]> {
  return (await agentsOf(sql, [actor.id])).map(({ id }) => id);
}

export async function demandAgentBelow(scene: Scene, id: string): Promise<void> {
  demand(scene.actor, 'read_account');
  if (!(await agentsBelow(scene)).includes(id)) throw notFound('principal', id);
}

/** One of the caller's own, or one that an agent below the caller has made or received. */
export async function demandOverseenGrant(scene: Scene, id: string): Promise<VisibleGrant> {
  const [own] = await visibleGrants(scene, [id]);
  if (own) return own;
  const agents = holds(scene.actor, 'read_account') ? await agentsBelow(scene) : [];
  const where = 'g.id = $1 AND (grantor_id = ANY($2) OR grantee_id = ANY($2))';
  const [grant] = await selectGrants(scene.sql, where, [id, agents]);
  if (!grant) throw notFound('grant', id);
  return { grant };
}

export async function demandPrincipal(sql: Sql, idOrEmail: string): Promise<PrincipalRow> {
  const principal = await findByIdOrEmail(sql, idOrEmail);
  if (!principal) throw notFound('grantee', idOrEmail);
  return principal;
}
