import { invalidArgument, notFound } from '#kernel';
import {
  canonicalRepository,
  createImplicitProject,
  projectsOf,
  projectsWithRepository,
  REPOSITORY_BYTES,
} from '#projects';
import type { ProjectCreated } from '#projects';
import { IdempotencyKey, Text, type Call, type Scene } from '#verbs';
import type { Anchors, Ring } from './rings.js';
import type { Viewer } from './visibility.js';

export class SituationArgs {
  @Text({ optional: true, about: 'A label for the present task. No secrets.' }) task_id?: string;
  @Text({ optional: true, about: 'A label for the conversation or workstream.' }) context_id?: string;
  @Text({ optional: true, about: 'From list_projects.' }) active_project_id?: string;

  @Text({ optional: true, maxBytes: REPOSITORY_BYTES, about: 'A git URL, in place of active_project_id.' })
  repository?: string;
}

export class SituatedWriteArgs extends SituationArgs {
  @IdempotencyKey() idempotency_key?: string;
}

/** At most one of the two is set, and the repository is in canonical form. */
interface ProjectChoice {
  projectId?: string;
  repository?: string;
}

function declaredProject({
  active_project_id: projectId,
  repository,
}: SituationArgs): ProjectChoice | undefined {
  if (projectId && repository) throw invalidArgument('Pass active_project_id or repository, not both.');
  if (repository) return { repository: canonicalRepository(repository) };
  return projectId ? { projectId } : undefined;
}

/** For a call that declares no project: the token's default, or else the connection's repository. */
function impliedProject({ scene, repository }: Call): ProjectChoice {
  const projectId = scene.actor.token.defaultProjectId;
  return projectId ? { projectId } : { repository: repository && canonicalRepository(repository) };
}

async function resolve({ sql, actor }: Scene, { projectId, repository }: ProjectChoice): Promise<string[]> {
  if (repository) return (await projectsWithRepository(sql, actor.id, [repository])).map(({ id }) => id);
  if (!projectId) return [];
  if (await projectsOf(sql, actor.id).andWhere({ id: projectId }).getExists()) return [projectId];
  throw notFound('project', projectId);
}

/** A read never makes a project. `notice` says when a repository therefore declared none. */
export async function viewerOf(call: Call<SituationArgs>): Promise<Viewer & { notice?: string }> {
  const { scene, args } = call;
  const choice = declaredProject(args) ?? impliedProject(call);
  const projectIds = await resolve(scene, choice);
  return {
    actor: scene.actor,
    situation: { task_id: args.task_id, context_id: args.context_id, project_ids: projectIds },
    notice:
      choice.repository && projectIds.length === 0
        ? `No project of yours has the repository ${choice.repository}, so none was declared. Remembering with it makes one.`
        : undefined,
  };
}

/** Turns the situations of one write into anchors, making a private project for each unknown repository. */
export class AnchorResolver {
  /** To be committed ahead of the memories that are anchored to them. */
  readonly newProjects: ProjectCreated[] = [];
  private readonly resolved = new Map<string, string | undefined>();

  constructor(
    private readonly scene: Scene,
    private readonly call: Call,
  ) {}

  /** A fact that holds everywhere is not tied to the repository that its connection happens to be in. */
  async anchorsOf(args: SituationArgs & { owner_scope?: Ring }): Promise<Anchors> {
    const call = args.owner_scope === 'user' ? { ...this.call, repository: undefined } : this.call;
    const projectId = await this.projectOf(declaredProject(args) ?? impliedProject(call));
    return { task_id: args.task_id, context_id: args.context_id, project_id: projectId };
  }

  /** A project that is merely implied anchors a stored memory only where its new ring may need one. */
  async anchorsToMove(args: SituationArgs, memory: Anchors, ring: Ring | undefined): Promise<Anchors> {
    const mayNeedProject = memory.project_id === undefined && (ring ?? 'project') === 'project';
    if (mayNeedProject || declaredProject(args)) return this.anchorsOf(args);
    return { task_id: args.task_id, context_id: args.context_id };
  }

  private async projectOf(choice: ProjectChoice): Promise<string | undefined> {
    const key = JSON.stringify(choice);
    if (!this.resolved.has(key)) {
      const [known] = await resolve(this.scene, choice);
      this.resolved.set(key, known ?? (choice.repository && this.createFor(choice.repository)));
    }
    return this.resolved.get(key);
  }

  private createFor(repository: string): string {
    const created = createImplicitProject(this.scene.actor, repository);
    this.newProjects.push(created);
    return created.subject;
  }
}
