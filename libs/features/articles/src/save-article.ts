import { TITLE_BYTES } from '#memory';
import { defineCommand, Handles, Text, type Call } from '#verbs';
import { ARTICLE_BYTES } from './article.js';
import { ArticleSaver, SavedArticle } from './saver.js';
import { SavingArgs } from './saving-args.js';

export class SaveArticleArgs extends SavingArgs {
  @Text({ maxBytes: TITLE_BYTES }) title!: string;
  @Text({ maxBytes: ARTICLE_BYTES, about: 'The whole text, in Markdown.' }) content!: string;
}

export const SaveArticle = defineCommand({
  name: 'save_article',
  route: 'POST /v1/articles',
  title: 'Save an article',
  description:
    'Saves a document, such as a brief or a contract, or revises one. It is private until declared in a project.',
  authority: 'write',
  args: SaveArticleArgs,
  answer: SavedArticle,
  tool: {},
});

@Handles(SaveArticle)
export class SaveArticleHandler {
  constructor(private readonly saver: ArticleSaver) {}

  execute(call: Call<SaveArticleArgs>): Promise<SavedArticle> {
    const { title, content } = call.args;
    return this.saver.save(call, { title, content });
  }
}
