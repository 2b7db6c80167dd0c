import { defineCommand, demand, Flag, Handles, Text, WriteArgs, Writer, type Call } from '#verbs';
import { publish, unpublish } from './decisions.js';
import { demandArticle } from './queries.js';

export class ArticleArgs extends WriteArgs {
  @Text({ about: 'Any revision of the article.' }) article_id!: string;
}

export class Publication {
  @Text() article_id!: string;
  @Flag() published!: boolean;
}

export const PublishArticle = defineCommand({
  name: 'publish_article',
  route: 'POST /v1/articles/{article_id}/publish',
  title: 'Publish an article',
  description: 'Lets everybody on this server read the newest revision, now and later.',
  authority: 'manage',
  args: ArticleArgs,
  answer: Publication,
});

@Handles(PublishArticle)
export class PublishArticleHandler {
  constructor(private readonly writer: Writer) {}

  async execute(call: Call<ArticleArgs>): Promise<Publication> {
    const { article_id } = call.args;
    await this.writer.record(call, async (scene) => {
      demand(scene.actor, 'share');
      return publish(scene.actor, (await demandArticle(scene, article_id)).lineage);
    });
    return { article_id, published: true };
  }
}

export const UnpublishArticle = defineCommand({
  name: 'unpublish_article',
  route: 'POST /v1/articles/{article_id}/unpublish',
  title: 'Unpublish an article',
  description: 'Takes a published article back, at once. Its owner or an administrator may.',
  authority: 'manage',
  args: ArticleArgs,
  answer: Publication,
});

@Handles(UnpublishArticle)
export class UnpublishArticleHandler {
  constructor(private readonly writer: Writer) {}

  async execute(call: Call<ArticleArgs>): Promise<Publication> {
    const { article_id } = call.args;
    await this.writer.record(call, async (scene) =>
      unpublish(scene.actor, (await demandArticle(scene, article_id)).lineage),
    );
    return { article_id, published: false };
  }
}
