import type { NewEvent } from '#event-log';

export const ROLES = ['brief', 'reference'] as const;
export type Role = (typeof ROLES)[number];

export interface ArticleText {
  title: string;
  content: string;
  /** The name of the uploaded file that it was read from. */
  filename?: string;
}

/** The subject of every article event is the lineage: the id of the first revision. Its owner is the first author. */
export type ArticleSaved = NewEvent<
  'article.saved',
  {
    article_id: string;
    /** Counts from 1. */
    version: number;
    revises?: string;
    author_id: string;
    /** On the first revision: the project in which it was written. */
    project_id?: string;
    proposal_id?: string;
    /** From an import, which restores no proposal: whether the article is a draft from this revision on. */
    draft?: boolean;
  },
  ArticleText
>;

/** A quarantine, or its undoing, made another revision the newest, or left the article with none. */
export type ArticleReverted = NewEvent<'article.reverted', { article_id?: string; was?: string }>;

/** `version` is the earliest version of the article that its new readers may see. */
export type ArticlePublished = NewEvent<'article.published', { version: number; was?: number }>;

export type ArticleUnpublished = NewEvent<'article.unpublished', { was: number }>;

export interface DeclarationTerms {
  article_id: string;
  version: number;
  role: Role;
}

export type ArticleDeclared = NewEvent<
  'article.declared',
  DeclarationTerms & { project_id: string; was?: DeclarationTerms }
>;

export type ArticleUndeclared = NewEvent<'article.undeclared', { project_id: string; was: DeclarationTerms }>;

/**
 * The memories that the article leaves with its owner (its imprints) now match this revision. With no id, it leaves
 * none.
 */
export type ArticleImprinted = NewEvent<'article.imprinted', { article_id?: string }>;

export type ArticleEvent =
  | ArticleSaved
  | ArticleReverted
  | ArticlePublished
  | ArticleUnpublished
  | ArticleDeclared
  | ArticleUndeclared
  | ArticleImprinted;
