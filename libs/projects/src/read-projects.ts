import { QueryHandler } from '@nestjs/cqrs';
import { defineQuery, ObjectList, Page, PageArgs, pageInCreationOrder, Text, type Call } from '#verbs';
import { demandJoined, joinedProjects, loadDetails } from './queries.js';
import { Project, ProjectDetails, projectView } from './views.js';

export class ProjectList extends Page {
  @ObjectList(Project) projects!: Project[];
}

export const ListProjects = defineQuery({
  name: 'list_projects',
  route: 'GET /v1/projects',
  title: 'List projects',
  description: 'Lists your projects, with the ids to pass as active_project_id.',
  authority: 'read',
  args: PageArgs,
  answer: ProjectList,
  tool: {},
});

@QueryHandler(ListProjects)
export class ListProjectsHandler {
  async execute({ scene, args }: Call<PageArgs>): Promise<ProjectList> {
    const { rows, page } = await pageInCreationOrder(joinedProjects(scene), args);
    return { projects: rows.map(projectView), ...page };
  }
}

export class GetProjectArgs {
  @Text() project_id!: string;
}

export const GetProject = defineQuery({
  name: 'get_project',
  route: 'GET /v1/projects/{project_id}',
  title: 'Open a project',
  description: 'Gives a project that you own or belong to, with its members.',
  authority: 'read',
  args: GetProjectArgs,
  answer: ProjectDetails,
  tool: {},
});

@QueryHandler(GetProject)
export class GetProjectHandler {
  async execute({ scene, args }: Call<GetProjectArgs>): Promise<ProjectDetails> {
    return loadDetails(scene.sql, await demandJoined(scene, args.project_id));
  }
}
