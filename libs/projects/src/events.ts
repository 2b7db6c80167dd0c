import type { NewEvent } from '#event-log';

/** `implicit`: made by a write that named an unknown repository. Repositories are in canonical form. */
export type ProjectCreated = NewEvent<
  'project.created',
  { parent_id?: string; implicit: boolean },
  { name: string; repositories: string[] }
>;

export type ProjectEvent = ProjectCreated;
