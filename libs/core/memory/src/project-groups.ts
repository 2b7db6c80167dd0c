import { groupBy, intersection, union, uniqBy } from 'es-toolkit';
import type { Sql } from '#event-log';
import { isAccepted, poolAcceptances, routesFor } from '#projects';
import type { Grants } from './grants.js';
import type { Situation } from './visibility.js';

/** How a read came to count several projects as declared: through a repository that they share, or through pools. */
export interface Joining {
  repository?: string;
  /** The project that it named, or those that have the repository. */
  declared: string[];
  pools: { id: string; project_ids: string[] }[];
  /** The declared projects, together with those that the pools added. */
  project_ids: string[];
}

/** The part of a joining that one grantor has accepted. */
export interface Accepted {
  /** The projects in which they accept the repository. */
  projectIds: string[];
  poolIds: string[];
}

/**
 * The sets of projects that count as declared together for one grantor's memories. Each declared project counts at
 * least by itself, as it would if the reader had named it.
 */
export function groupsOf({ declared, pools, project_ids }: Joining, accepted: Accepted): string[][] {
  const together = intersection(declared, accepted.projectIds);
  const groups = declared.map((id) => {
    const start = together.includes(id) ? together : [id];
    const pooled = pools
      .filter(
        (pool) => accepted.poolIds.includes(pool.id) && intersection(pool.project_ids, start).length > 0,
      )
      .flatMap((pool) => pool.project_ids);
    return intersection(project_ids, union(start, pooled));
  });
  return uniqBy(groups, (group) => group.join());
}

/** Somebody else's pool or repository must not show a grantor's memories in more places until the grantor accepts it. */
export async function projectGroups(
  sql: Sql,
  grants: Grants,
  joining: Joining,
): Promise<Situation['project_groups']> {
  const { repository, declared, pools, project_ids } = joining;
  if (project_ids.length < 2 || grants.all.length === 0) return undefined;
  const byGrantor = groupBy(grants.all, ({ grantor_id }) => grantor_id);
  const grantorIds = Object.keys(byGrantor);
  const poolIds = pools.map(({ id }) => id);
  const routes = repository && declared.length > 1 ? await routesFor(sql, grantorIds, repository) : [];
  const acceptances = poolIds.length > 0 ? await poolAcceptances(sql, poolIds, grantorIds) : [];
  const routesOf = groupBy(routes.filter(isAccepted), ({ user_id }) => user_id);
  const acceptancesOf = groupBy(acceptances, ({ user_id }) => user_id);

  const narrowed = grantorIds.flatMap((id): [string, string[][]][] => {
    const groups = groupsOf(joining, {
      projectIds: routesOf[id]?.map(({ project_id }) => project_id) ?? [],
      poolIds: acceptancesOf[id]?.map(({ pool_id }) => pool_id) ?? [],
    });
    // Only a bound grant needs two projects at once. Other groups are joined into one, since every recall records them.
    const isBound = byGrantor[id].some(({ bound_project_id }) => bound_project_id !== undefined);
    const needed = isBound ? groups : [intersection(project_ids, groups.flat())];
    return needed.some((group) => group.length === project_ids.length) ? [] : [[id, needed]];
  });
  return narrowed.length > 0 ? Object.fromEntries(narrowed) : undefined;
}
