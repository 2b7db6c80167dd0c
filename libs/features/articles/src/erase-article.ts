import { queryRecords, textErased, type NewEvent } from '#event-log';
import { notFound } from '#kernel';
import { EraseArgs, Erased, Eraser, type Doomed } from '#lineage';
import { ownMemories } from '#memory';
import { defineCommand, Handles, ObjectList, Text, TextList, type Call, type Scene } from '#verbs';
import { isOwn } from './access.js';
import type { Lineage } from './article.js';
import { demandOwn } from './decisions.js';
import { withdraw } from './proposals/decisions.js';
import { selectProposals } from './proposals/queries.js';
import { lineageOf, openArticle, revisionIdsOf } from './queries.js';

export class EraseArticleArgs extends EraseArgs {
  @Text({ about: 'Any revision of the article.' }) article_id!: string;
}

export class ArticleCopy {
  @Text() project_id!: string;
  @Text() proposal_id!: string;
  @Text({ about: "The revision of the project's article that took its text." }) article_id!: string;
}

export class ErasedArticle extends Erased {
  @TextList({ about: 'Its revisions. "erased" lists the memories that came from them.' })
  article_ids!: string[];
  @ObjectList(ArticleCopy, { about: 'Approved proposals copied its text into these, which stay.' })
  article_copies!: ArticleCopy[];
}

export const EraseArticle = defineCommand({
  name: 'erase_article',
  route: 'POST /v1/articles/{article_id}/erase',
  title: 'Erase an article',
  description:
    'Destroys the text of every revision, with its passages, imprints and proposals. It cannot be undone, so look with dry_run first.',
  authority: 'manage',
  args: EraseArticleArgs,
  answer: ErasedArticle,
});

/** Its owner can erase it even when nobody can open it: after a quarantine, or a second time. */
async function demandErasable(scene: Scene, id: string): Promise<Lineage> {
  const lineage = await lineageOf(scene.sql, id);
  if (!lineage || !(isOwn(scene.actor, lineage) || (await openArticle(scene, id))))
    throw notFound('article', id);
  demandOwn(scene.actor, lineage, 'erase');
  return lineage;
}

type Report = Pick<ErasedArticle, 'article_ids' | 'article_copies'>;

async function doomedWith(scene: Scene, id: string): Promise<Doomed<Report>> {
  const { sql, actor } = scene;
  const lineage = await demandErasable(scene, id);
  const article_ids = await revisionIdsOf(sql, lineage.id);
  const proposals = await selectProposals(sql, 'article_id = ANY($1)', [article_ids]);
  const events: NewEvent[] = [
    ...proposals.flatMap((proposal) => (proposal.status === 'pending' ? withdraw(actor, proposal) : [])),
    textErased(lineage.id, actor.id),
  ];
  // Revisions repeat most passages. A repeat needs only its id, by which a query may have found it.
  const passages = await queryRecords<{ id: string }>(
    sql,
    `SELECT id, text.* FROM (
       SELECT *, row_number() OVER (PARTITION BY text_hash ORDER BY id) AS nth FROM passages WHERE article_id = ANY($1)) p
     LEFT JOIN LATERAL (SELECT p.title, p.content, p.features WHERE nth = 1) text ON true ORDER BY id`,
    [article_ids],
  );
  const memories = await ownMemories(scene).query<{ id: string }>(
    'SELECT id FROM own_by_key WHERE article_id = $1',
    [lineage.id],
  );
  return {
    memoryIds: memories.map((memory) => memory.id),
    article: {
      id: lineage.id,
      passages,
      proposalIds: lineage.erased ? [] : proposals.map((proposal) => proposal.id),
    },
    events: lineage.erased ? [] : events,
    result: {
      article_ids,
      article_copies: proposals.flatMap(({ id: proposal_id, project_id, result_id: article_id, revises }) =>
        revises && article_id ? { project_id, proposal_id, article_id } : [],
      ),
    },
  };
}

@Handles(EraseArticle)
export class EraseArticleHandler {
  constructor(private readonly eraser: Eraser) {}

  execute(call: Call<EraseArticleArgs>): Promise<ErasedArticle> {
    return this.eraser.erase(call, (scene) => doomedWith(scene, call.args.article_id));
  }
}
