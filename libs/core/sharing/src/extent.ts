import { partition, sum, uniq } from 'es-toolkit';
import { withinPins, type Grant } from '#memory';
import { isAccepted, routesIn, type Route } from '#projects';
import type { Scene } from '#verbs';
import { LENT_BY_WIDE_GRANT } from './queries.js';

export interface Extent {
  memory_count: number;
  repositories: string[];
  unaccepted_repositories?: string[];
}

const repositoriesOf = (routes: Route[]): string[] => uniq(routes.map(({ repository }) => repository)).sort();

/** What a grant of a project or a context takes in, for its grantor. */
export async function extentOf({ sql, actor, now }: Scene, grant: Grant): Promise<Extent> {
  const counts = await sql.query<{ project_id: string | null; count: number }[]>(
    `SELECT project_id, count(*) FROM memories m
     WHERE owner_id = $1 AND ${grant.project_id ? 'project_id' : 'context_id'} = $2 AND ${LENT_BY_WIDE_GRANT}
       AND (valid_to IS NULL OR valid_to > $3) AND ${withinPins('$4')} AND ${withinPins('$5')}
     GROUP BY project_id`,
    [
      grant.grantor_id,
      grant.project_id ?? grant.context_id,
      now,
      grant.within_project_ids ?? null,
      actor.token.projectIds ?? null,
    ],
  );
  const projectIds = grant.project_id
    ? [grant.project_id]
    : counts.flatMap(({ project_id }) => project_id ?? []);
  const [accepted, others] = partition(await routesIn(sql, grant.grantor_id, projectIds), isAccepted);
  return {
    memory_count: sum(counts.map(({ count }) => count)),
    repositories: repositoriesOf(accepted),
    unaccepted_repositories: others.length > 0 ? repositoriesOf(others) : undefined,
  };
}
