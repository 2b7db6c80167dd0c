import type { Feature } from '#verbs';
import { CreateProject, CreateProjectHandler } from './create-project.js';
import { projectsProjection } from './projection.js';
import { GetProject, GetProjectHandler, ListProjects, ListProjectsHandler } from './read-projects.js';
import { ProjectRow } from './rows.js';

export { createImplicitProject } from './decisions.js';
export type { ProjectCreated } from './events.js';
export { demandProjectOf, projectsOf, projectsWithRepository } from './queries.js';
export { canonicalRepository, REPOSITORY_BYTES } from './repository.js';

export const projectsFeature = {
  verbs: [CreateProject, ListProjects, GetProject],
  providers: [CreateProjectHandler, ListProjectsHandler, GetProjectHandler],
  entities: [ProjectRow],
  projections: { ledger: [projectsProjection] },
} satisfies Feature;
