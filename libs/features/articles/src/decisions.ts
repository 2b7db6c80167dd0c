import { conflict, forbidden, newId } from '#kernel';
import type { Actor } from '#verbs';
import { demandRevisable, isOwn } from './access.js';
import type { Lineage } from './article.js';
import type { ArticlePublished, ArticleSaved, ArticleText, ArticleUnpublished } from './events.js';
import type { Opened } from './queries.js';

export const about = ({ id, owner_id }: Lineage): { subject: string; owner: string } => ({
  subject: id,
  owner: owner_id,
});

export function createArticle(actor: Actor, text: ArticleText, projectId?: string): ArticleSaved {
  const id = newId('article');
  const data = { article_id: id, version: 1, author_id: actor.id, project_id: projectId };
  return { type: 'article.saved', subject: id, owner: actor.id, data, text };
}

/** Only the newest revision can be revised, so that of two writers neither overwrites the other unseen. */
export function reviseArticle(
  { lineage, access, reader }: Opened,
  revises: string,
  text: ArticleText,
  origin: { author_id: string; proposal_id?: string },
): ArticleSaved {
  demandRevisable(lineage, access, reader);
  if (revises !== lineage.head_id) {
    const cure = origin.proposal_id
      ? 'Reject this proposal, and ask for one of that.'
      : 'Read that one, and revise it.';
    throw conflict(
      `Article ${revises} is no longer the newest revision, which is ${lineage.head_id}. ${cure}`,
    );
  }
  const data = { article_id: newId('article'), version: (lineage.head_version ?? 0) + 1, revises, ...origin };
  return { type: 'article.saved', ...about(lineage), data, text };
}

export function demandOwn(actor: Actor, lineage: Lineage, deed: string): void {
  if (!isOwn(actor, lineage)) throw forbidden(`Only an article's owner can ${deed} it. Ask them.`);
}

export function publish(actor: Actor, lineage: Lineage): ArticlePublished[] {
  demandOwn(actor, lineage, 'publish');
  const { published_from: was, head_version: version = 1 } = lineage;
  if (was !== undefined && was <= version) return [];
  return [{ type: 'article.published', ...about(lineage), data: { version, was } }];
}

/** What is published reaches everybody, so an administrator can take it down too. */
export function unpublish(actor: Actor, lineage: Lineage): ArticleUnpublished[] {
  if (!actor.roles.includes('admin')) demandOwn(actor, lineage, 'unpublish');
  const { published_from: was } = lineage;
  return was === undefined ? [] : [{ type: 'article.unpublished', ...about(lineage), data: { was } }];
}
