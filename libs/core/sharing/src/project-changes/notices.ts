import { Injectable } from '@nestjs/common';
import { uniq } from 'es-toolkit';
import { Grants, loadFacts, type Grant } from '#memory';
import { routesAcceptedByWriting, type ChangeAnswered, type Route } from '#projects';
import { Notices, type Scene, type Written } from '#verbs';
import { hasEnded, type GrantFacts } from '../grant.js';
import { onlyVisible, selectGrants } from '../queries.js';
import { acceptanceNotice, poolNotice, sharedNotice } from './wording.js';

/** The caller's grants of a project or a context. A suspended one counts, since it can wake. */
async function wideGrants(scene: Scene): Promise<GrantFacts[]> {
  const where = 'grantor_id = $1 AND memory_id IS NULL AND revoked_at IS NULL';
  const visible = await onlyVisible(scene, await selectGrants(scene.sql, where, [scene.actor.id]));
  return visible.map(({ grant }) => grant).filter((grant) => !hasEnded(grant, scene.now));
}

const granteesOf = (grants: GrantFacts[]): string[] => uniq(grants.map(({ grantee_name }) => grantee_name));

/** The grants that lend what was written in the project. An article is lent through the memories that it imprints. */
async function lending(
  { sql }: Scene,
  { events }: Written,
  { project_id }: Route,
  grants: GrantFacts[],
): Promise<GrantFacts[]> {
  const ids = events.filter(({ type }) => type.startsWith('memory.')).map(({ subject }) => subject);
  const index = new Grants(grants);
  const covering = new Set<Grant>(
    [...(await loadFacts(sql, ids)).values()]
      .filter((memory) => memory.project_id === project_id)
      .flatMap((memory) => index.covering(memory)),
  );
  const hasArticle = events.some(
    ({ type, data }) => type === 'article.saved' && (data as Partial<Route>).project_id === project_id,
  );
  return grants.filter((grant) => covering.has(grant) || (hasArticle && grant.project_id === project_id));
}

async function noticesOf(scene: Scene, written: Written): Promise<string[]> {
  const accepted = written.events.filter(
    (event): event is ChangeAnswered =>
      event.type === 'project.change_accepted' && (event as ChangeAnswered).data.by_write === true,
  );
  if (accepted.length === 0 && written.repositories.size === 0) return [];
  const ids = accepted.map(({ subject }) => subject);
  const routes = await routesAcceptedByWriting(scene, ids, [...written.repositories]);
  const grants = routes.length > 0 ? await wideGrants(scene) : [];
  const notices = accepted.filter(({ data }) => data.pool_id).map(({ subject }) => poolNotice(subject));
  for (const route of routes) {
    if (ids.includes(route.id)) {
      const ofProject = grants.filter(({ project_id }) => project_id === route.project_id);
      const ofContexts = grants.filter(({ context_id }) => context_id !== undefined);
      notices.push(acceptanceNotice(route, granteesOf(ofProject), granteesOf(ofContexts)));
    } else {
      const readers = granteesOf(await lending(scene, written, route, grants));
      if (readers.length > 0) notices.push(sharedNotice(route, readers));
    }
  }
  return notices;
}

/**
 * Tells a writer what their write accepted: naming a project's id accepts the changes that wait there, which they may
 * never have seen.
 */
@Injectable()
export class AcceptanceNotices {
  constructor(notices: Notices) {
    notices.sources.push(noticesOf);
  }
}
