import { about, undoSetting, type Docket, type NewEvent } from '#event-log';
import type {
  ArticleDeclared,
  ArticlePublished,
  ArticleReverted,
  ArticleSaved,
  ArticleUndeclared,
  ArticleUnpublished,
  DeclarationTerms,
} from './events.js';

export const unlessErased = (event: NewEvent, { history }: Docket): NewEvent | 'erased' =>
  history.some(({ type, subject }) => type === 'text.erased' && subject === event.subject) ? 'erased' : event;

/** Makes an earlier revision the newest again. The setting's value is that revision's id. */
export const undoRevisions = undoSetting<ArticleSaved | ArticleReverted, string | undefined>({
  ignoresText: true,
  change: ({ type, data }) => ({
    before: type === 'article.saved' ? data.revises : data.was,
    after: data.article_id,
  }),
  set: (article_id, was, first, docket) =>
    unlessErased({ type: 'article.reverted', ...about(first), data: { article_id, was } }, docket),
});

/** The setting's value is the earliest version that is published, or undefined for an article that is not. */
export const undoPublishing = undoSetting<ArticlePublished | ArticleUnpublished, number | undefined>({
  change: ({ type, data }) =>
    type === 'article.published'
      ? { before: data.was, after: data.version }
      : { before: data.was, after: undefined },
  narrowest: (a, b) => a && b && Math.max(a, b),
  set: (version, was, first, docket) =>
    unlessErased(
      {
        type: version ? 'article.published' : 'article.unpublished',
        ...about(first),
        data: { version, was },
      },
      docket,
    ),
});

export const undoDeclarations = undoSetting<
  ArticleDeclared | ArticleUndeclared,
  DeclarationTerms | undefined
>({
  key: ({ subject, data }) => `${subject} ${data.project_id}`,
  change: ({ type, data }) => ({
    before: data.was,
    after:
      type === 'article.declared'
        ? { article_id: data.article_id, version: data.version, role: data.role }
        : undefined,
  }),
  narrowest: (wanted, present) =>
    wanted && present && (wanted.version < present.version ? { ...present, role: wanted.role } : wanted),
  set: (terms, was, first, docket) => {
    const data = { project_id: first.data.project_id, ...terms, was };
    return unlessErased(
      { type: terms ? 'article.declared' : 'article.undeclared', ...about(first), data },
      docket,
    );
  },
});
