import { queryRecords, type Sql } from '#event-log';
import { PRINCIPALS } from '#identity';
import { hasJoined, PROJECTS } from '#projects';
import type { Address } from '../address.js';
import type { StoredLink } from './decisions.js';

/** Every project's links to these channels, oldest first, whether or not they are in effect. */
export const linksTo = (sql: Sql, addresses: Address[]): Promise<(StoredLink & { is_present: boolean })[]> =>
  queryRecords(
    sql,
    `SELECT link.*, bound_by, NOT binder.stopped AND ${hasJoined('bound_by', 'project')} AS is_present
     FROM channel_links link JOIN channel_binders ON link_id = link.id
       JOIN ${PRINCIPALS} binder ON binder.id = bound_by JOIN ${PROJECTS} project ON project.id = link.project_id
     WHERE (relay, channel_id) IN (SELECT * FROM unnest($1::text[], $2::text[])) ORDER BY link.revision`,
    [addresses.map(({ relay }) => relay), addresses.map(({ channel_id }) => channel_id)],
  );

/**
 * A project's own links, then those of the ancestors from which it inherits, each with the revision from which the
 * project has had it. Inheritance lapses while the heir's owner is not in the parent.
 */
export const linksInLineOf = (
  sql: Sql,
  projectId: string,
): Promise<(Address & { id: string; since_revision: number })[]> =>
  sql.query(
    `WITH RECURSIVE line (id, depth, since) AS (
       SELECT $1::text, 0, 0::bigint
       UNION ALL
       SELECT parent.id, depth + 1, greatest(since, heir.revision)
       FROM line JOIN channel_heirs heir ON heir.project_id = line.id
         JOIN ${PROJECTS} child ON child.id = line.id JOIN ${PROJECTS} parent ON parent.id = child.parent_id
       WHERE ${hasJoined('child.owner_id', 'parent')})
     SELECT link.id, relay, channel_id, greatest(since, link.revision) AS since_revision
     FROM line JOIN channel_links link ON link.project_id = line.id ORDER BY depth, link.revision`,
    [projectId],
  );

/** The channels that these projects have bound themselves, whether or not the links are in effect. */
export const linksOfProjects = (
  sql: Sql,
  projectIds: string[],
): Promise<(Address & { project_id: string })[]> =>
  sql.query('SELECT project_id, relay, channel_id FROM channel_links WHERE project_id = ANY($1)', [
    projectIds,
  ]);

export const inherits = async (sql: Sql, projectId: string): Promise<boolean> =>
  (await sql.query<unknown[]>('SELECT 1 FROM channel_heirs WHERE project_id = $1', [projectId])).length > 0;
