import { queryRecords, type Sql } from '#event-log';
import type { Address } from '../address.js';
import type { Project, StoredLink } from './decisions.js';

/** Every project's links to these channels, oldest first, whether or not they are in effect. */
export const linksTo = (sql: Sql, addresses: Address[]): Promise<(StoredLink & { is_present: boolean })[]> =>
  queryRecords(
    sql,
    `SELECT link.*, bound_by, NOT binder.stopped AND (project.owner_id = bound_by
       OR EXISTS (SELECT 1 FROM project_members WHERE project_id = project.id AND user_id = bound_by)) AS is_present
     FROM channel_links link JOIN channel_binders ON link_id = link.id
       JOIN principals binder ON binder.id = bound_by JOIN projects project ON project.id = link.project_id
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
         JOIN projects child ON child.id = line.id JOIN projects parent ON parent.id = child.parent_id
       WHERE parent.owner_id = child.owner_id
         OR EXISTS (SELECT 1 FROM project_members WHERE project_id = parent.id AND user_id = child.owner_id))
     SELECT link.id, relay, channel_id, greatest(since, link.revision) AS since_revision
     FROM line JOIN channel_links link ON link.project_id = line.id ORDER BY depth, link.revision`,
    [projectId],
  );

/** It judges no access. */
export const projectWithId = async (sql: Sql, id: string): Promise<Project | undefined> =>
  (await sql.query<Project[]>('SELECT id, owner_id FROM projects WHERE id = $1', [id])).at(0);

export const inherits = async (sql: Sql, projectId: string): Promise<boolean> =>
  (await sql.query<unknown[]>('SELECT 1 FROM channel_heirs WHERE project_id = $1', [projectId])).length > 0;
