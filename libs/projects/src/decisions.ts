import { conflict, newId } from '#kernel';
import type { Actor } from '#verbs';
import type { ProjectCreated } from './events.js';
import type { ProjectRow } from './rows.js';

/** `sameRepository`: the actor's projects that already have one of the repositories. */
export function createProject(
  actor: Actor,
  { name, repositories, parentId }: { name: string; repositories: string[]; parentId?: string },
  sameRepository: ProjectRow[],
): ProjectCreated {
  const rival = sameRepository.find((project) => !project.implicit && project.owner_id === actor.id);
  if (rival)
    throw conflict(
      `Your project ${rival.id} already has this repository. Use it, or leave the repository out.`,
    );
  return {
    type: 'project.created',
    subject: newId('project'),
    owner: actor.id,
    data: { parent_id: parentId, implicit: false },
    text: { name, repositories },
  };
}

/** The private project that a write makes for a repository that none of the actor's projects has. */
export function createImplicitProject(actor: Actor, repository: string): ProjectCreated {
  const name = repository.slice(repository.lastIndexOf('/') + 1);
  return { ...createProject(actor, { name, repositories: [repository] }, []), data: { implicit: true } };
}
