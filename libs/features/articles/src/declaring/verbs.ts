import { forbidden } from '#kernel';
import { demandJoined, demandLed } from '#projects';
import { Choice, defineCommand, Handles, Text, WriteArgs, Writer, type Call } from '#verbs';
import { isOwn } from '../access.js';
import { ROLES, type Role } from '../events.js';
import { Imprinter } from '../imprinting/imprinter.js';
import { ArticlePresenter } from '../presenter.js';
import { demandArticle, demandRevision } from '../queries.js';
import { ArticleSummary } from '../views.js';
import { declare, undeclare } from './decisions.js';
import { withBriefKnown } from './queries.js';

export class ProjectArticleArgs extends WriteArgs {
  @Text() project_id!: string;
  @Text() article_id!: string;
}

export class DeclareArticleArgs extends ProjectArticleArgs {
  @Choice(ROLES, { optional: true }) role?: Role;
}

export const DeclareArticle = defineCommand({
  name: 'declare_article',
  route: 'POST /v1/projects/{project_id}/articles',
  title: 'Declare an article',
  description: 'For a lead: lets every member of the project read an article of yours.',
  authority: 'share',
  args: DeclareArticleArgs,
  answer: ArticleSummary,
  tool: { idempotent: true },
});

@Handles(DeclareArticle)
export class DeclareArticleHandler {
  constructor(
    private readonly writer: Writer,
    private readonly presenter: ArticlePresenter,
    private readonly imprinter: Imprinter,
  ) {}

  async execute(call: Call<DeclareArticleArgs>): Promise<ArticleSummary> {
    const { project_id, article_id, role } = call.args;
    await this.writer.record(call, async (scene) => {
      await demandJoined(scene, project_id);
      const opened = await demandArticle(scene, article_id);
      const { lineage, reader, access } = opened;
      if (!reader.seats.get(project_id)?.leads)
        throw forbidden("Only the project's owner or a delegate declares an article. Use propose_article.");
      const revision = await demandRevision(scene.sql, opened, article_id);
      // What a lead reads by way of another project is not theirs to show to this one.
      const isShown = access.declarations.some(
        (each) => each.project_id === project_id && each.version <= revision.version,
      );
      if (!isOwn(scene.actor, lineage) && !isShown)
        throw forbidden('This revision is not yours to share. Ask its owner to propose it to the project.');
      return declare(lineage, revision, await withBriefKnown(scene, project_id), role);
    });
    await this.imprinter.followSoon(article_id);
    return this.presenter.summary(call, article_id);
  }
}

export class UndeclaredArticle {
  @Text() project_id!: string;
  @Text() article_id!: string;
}

export const UndeclareArticle = defineCommand({
  name: 'undeclare_article',
  route: 'POST /v1/projects/{project_id}/articles/{article_id}/remove',
  title: 'Take an article out of a project',
  description: "Ends the members' access, at once. The project's leads and the article's owner may.",
  authority: 'write',
  args: ProjectArticleArgs,
  answer: UndeclaredArticle,
});

@Handles(UndeclareArticle)
export class UndeclareArticleHandler {
  constructor(
    private readonly writer: Writer,
    private readonly imprinter: Imprinter,
  ) {}

  async execute(call: Call<ProjectArticleArgs>): Promise<UndeclaredArticle> {
    const { project_id, article_id } = call.args;
    await this.writer.record(call, async (scene) => {
      const { lineage, access } = await demandArticle(scene, article_id);
      const isThere = access.declarations.some((each) => each.project_id === project_id);
      if (access.via !== 'own') await demandLed(scene, project_id);
      else if (!isThere) await demandJoined(scene, project_id);
      return undeclare(lineage, project_id);
    });
    await this.imprinter.followSoon(article_id);
    return { project_id, article_id };
  }
}
