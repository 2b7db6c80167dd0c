import { groupBy } from 'es-toolkit';
import type { Instant } from '#kernel';
import type { Change } from './decisions.js';

/** A way for one principal's writes that name a repository to reach one project that they belong to. */
export interface Route extends Change {
  project_id: string;
  project_name: string;
  repository: string;
  /** Who opened it, by adding the principal or the repository to the project, whichever came last. */
  requested_by: string;
  recorded_at: Instant;
  /** Whether it was opened by the principal or an owner above it, in which case it needs no answer. */
  own_doing: boolean;
  owns_project: boolean;
}

export const isAccepted = ({ answer, own_doing }: Route): boolean =>
  answer ? answer === 'accepted' : own_doing;

/**
 * The routes that principals are asked about: those that have an answer, and those that would take writes from where
 * they go now. `routes` must hold all their routes for these repositories, in the order in which a write prefers them.
 */
export function changesAmong(routes: Route[]): Route[] {
  const rivals = Object.values(groupBy(routes, ({ user_id, repository }) => `${user_id} ${repository}`));
  return rivals.flatMap((ranked) => {
    const taken = ranked.findIndex(isAccepted);
    return ranked.filter((route, rank) => route.answer !== undefined || taken < 0 || rank < taken);
  });
}
