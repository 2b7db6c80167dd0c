import type { Instant } from '#kernel';
import type { Change } from '#projects';
import { Choice, Text, TextList, Time } from '#verbs';

export const CHANGE_STATUSES = ['waiting', 'accepted', 'declined'] as const;

export class ProjectChange {
  @Text() change_id!: string;
  @Choice(['repository', 'pool']) kind!: 'repository' | 'pool';
  @Choice(CHANGE_STATUSES) status!: (typeof CHANGE_STATUSES)[number];
  @Text({ about: 'What accepting it means, in words.' }) title!: string;
  @Text({ about: 'Whom it concerns: you, or an agent of yours.' }) user_id!: string;
  @Text({ about: 'The user_id of whoever made it.' }) requested_by!: string;
  @TextList({ about: 'The project, or those of the pool that you belong to or share.' })
  project_ids!: string[];
  @Text({ optional: true }) repository?: string;
  @Text({ optional: true }) pool_id?: string;
  @Time() recorded_at!: string;
}

/** A change, with all that is needed to put it into words. */
export interface DescribedChange extends Change {
  requested_by: string;
  recorded_at: Instant;
  repository?: string;
  /** A project has its name only for those who belong to it. */
  projects: { id: string; name?: string }[];
  /** For a pool: how many projects it has in all. */
  size?: number;
  /** For a repository: those to whom the principal has granted the project. */
  grantee_ids?: string[];
}

const list = new Intl.ListFormat('en');

function titleOf(change: DescribedChange, isOwn: boolean, nameOf: (id: string) => string): string {
  const { user_id, requested_by, repository, projects, size = 0, grantee_ids = [] } = change;
  const [writes, shares] = isOwn
    ? ['you write', 'you share']
    : [`${nameOf(user_id)} writes`, `${nameOf(user_id)} shares`];
  const names = projects.map(({ id, name }) => name ?? id);
  const asks = `${nameOf(requested_by)} asks that what`;
  if (repository) {
    const readers =
      grantee_ids.length > 0 ? `, which ${shares} with ${list.format(grantee_ids.map(nameOf))}` : '';
    return `${asks} ${writes} in ${repository} goes to ${names[0]}${readers}`;
  }
  const unnamed = size - names.length;
  const others = unnamed === 0 ? [] : [unnamed === 1 ? 'one more project' : `${unnamed} more projects`];
  return `${asks} ${shares} in one project of a pool shows in all of them: ${list.format([...names, ...others])}`;
}

export const changeView = (
  change: DescribedChange,
  viewerId: string,
  nameOf: (id: string) => string,
): ProjectChange => ({
  change_id: change.id,
  kind: change.pool_id ? 'pool' : 'repository',
  status: change.answer ?? 'waiting',
  title: titleOf(change, change.user_id === viewerId, nameOf),
  user_id: change.user_id,
  requested_by: change.requested_by,
  project_ids: change.projects.map(({ id }) => id),
  repository: change.repository,
  pool_id: change.pool_id,
  recorded_at: change.recorded_at,
});
