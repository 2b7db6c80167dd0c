import { Injectable } from '@nestjs/common';
import { notFound, Refusal } from '#kernel';
import { createImplicitProject, pooledWith, type ProjectCreated } from '#projects';
import type { Call, Scene } from '#verbs';
import { declarable, type Declarable } from './declarable.js';
import { GrantSource } from './grants.js';
import type { Anchors, Ring } from './rings.js';
import { declaredProject, impliedProject, type ProjectChoice, type SituationArgs } from './situation.js';
import type { Viewer } from './visibility.js';

/** Resolves what a call declares, against what its caller may declare. */
@Injectable()
export class Situations {
  constructor(private readonly grants: GrantSource) {}

  /** A read never makes a project. `notice` says when a repository therefore declared none. */
  async viewerOf(call: Call<SituationArgs>): Promise<Viewer & { notice?: string }> {
    const { scene, args } = call;
    const choice = declaredProject(args) ?? impliedProject(call);
    const declared = (await this.resolve(scene, choice)).map(({ id }) => id);
    const pooled = await this.declarable(scene, { ids: await pooledWith(scene.sql, declared) });
    const projectIds = [...declared, ...pooled.map(({ id }) => id)];
    return {
      actor: scene.actor,
      grants: await this.grants.to(scene),
      situation: { task_id: args.task_id, context_id: args.context_id, project_ids: projectIds },
      notice:
        choice.repository && declared.length === 0
          ? `No project of yours has the repository ${choice.repository}, so none was declared. Remembering with it makes one.`
          : undefined,
    };
  }

  anchorsFor(scene: Scene, call: Call): AnchorResolver {
    return new AnchorResolver(this, scene, call);
  }

  /** A project id that the caller may not declare is not found. A repository may resolve to nothing. */
  async resolve(scene: Scene, { projectId, repository }: ProjectChoice): Promise<Declarable[]> {
    const projects = await this.declarable(scene, { ids: projectId ? [projectId] : [], repository });
    if (projectId && projects.length === 0) throw notFound('project', projectId);
    return projects;
  }

  private async declarable(
    scene: Scene,
    wanted: { ids: string[]; repository?: string },
  ): Promise<Declarable[]> {
    if (wanted.ids.length === 0 && !wanted.repository) return [];
    return declarable(scene, wanted, () => this.grants.to(scene));
  }
}

/** Turns the situations of one write into anchors, making a private project for each unknown repository. */
export class AnchorResolver {
  /** To be committed ahead of whatever is anchored to them. */
  readonly newProjects: ProjectCreated[] = [];
  private readonly resolved = new Map<string, string | undefined>();

  constructor(
    private readonly situations: Situations,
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
      const projects = await this.situations.resolve(this.scene, choice);
      // By its repository alone, a write goes to no project that the caller only borrows from or has left.
      const known = projects.find(
        ({ joined }) => joined || !choice.repository || this.scene.actor.token.projectIds,
      );
      this.resolved.set(key, known?.id ?? (choice.repository && this.createFor(choice.repository)));
    }
    return this.resolved.get(key);
  }

  private createFor(repository: string): string {
    if (this.scene.actor.token.projectIds) {
      throw new Refusal(
        'not_found',
        "None of this token's projects has that repository. Pass one of them as active_project_id.",
      );
    }
    const created = createImplicitProject(this.scene.actor, repository);
    this.newProjects.push(created);
    return created.subject;
  }
}
