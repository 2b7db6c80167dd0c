import { Injectable } from '@nestjs/common';
import { idsOf, notFound } from '#kernel';
import { UsageRecorder } from '#usage';
import type { Call } from '#verbs';
import type { Revision } from './article.js';
import { demandProposal } from './proposals/queries.js';
import { proposalView, type Proposal } from './proposals/views.js';
import { contentOf, demandArticle, selectRevisions, type Opened } from './queries.js';
import { summaryView, type Article, type ArticleSummary } from './views.js';

/** Turns articles that the caller has been found to see into answers, and records the read. */
@Injectable()
export class ArticlePresenter {
  constructor(private readonly usage: UsageRecorder) {}

  /** The summaries of the articles' newest revisions, in the same order. */
  async summaries(call: Call, articles: Opened[]): Promise<ArticleSummary[]> {
    const headIds = articles.map(({ lineage }) => lineage.head_id);
    const heads = await selectRevisions(call.scene.sql, 'id = ANY($1)', [headIds]);
    const byLineage = new Map(heads.map((head) => [head.lineage_id, head]));
    this.usage.recordOpened(call, idsOf(heads));
    return articles.flatMap((opened) => {
      const head = byLineage.get(opened.lineage.id);
      return head ? summaryView(opened, head) : [];
    });
  }

  /** For the answer to a write: that revision, with the article's present standing. */
  async summary(call: Call, articleId: string): Promise<ArticleSummary> {
    const opened = await demandArticle(call.scene, articleId);
    const [revision] = await selectRevisions(call.scene.sql, 'id = $1', [articleId]);
    if (!revision) throw notFound('article', articleId);
    this.usage.recordOpened(call, [articleId]);
    return summaryView(opened, revision);
  }

  /** For the answer to a write, which holds the proposal's title, note and reason. */
  async proposal(call: Call, id: string): Promise<Proposal> {
    const proposal = await demandProposal(call.scene, id);
    this.usage.recordOpened(call, [id]);
    return proposalView(proposal);
  }

  async whole(call: Call, opened: Opened, revision: Revision): Promise<Article> {
    const { head_id } = opened.lineage;
    return {
      ...summaryView(opened, revision),
      content: await this.content(call, revision.id),
      newest_id: revision.id === head_id ? undefined : head_id,
    };
  }

  async content(call: Call, articleId: string): Promise<string> {
    const content = await contentOf(call.scene.sql, articleId);
    this.usage.recordOpened(call, [articleId]);
    return content;
  }
}
