import type {
  ArticleDeclared,
  ArticlePublished,
  ArticleReverted,
  ArticleSaved,
  ArticleUndeclared,
  ArticleUnpublished,
  DeclarationTerms,
  Parties,
} from '#articles';
import type { NewEvent } from '#event-log';
import { about, type Docket } from './docket.js';
import { undoSetting } from './setting.js';

const unlessErased = (event: NewEvent, { history }: Docket): NewEvent | 'erased' =>
  history.some(({ type, subject }) => type === 'text.erased' && subject === event.subject) ? 'erased' : event;

/** The value is the id of the newest revision. */
export const undoRevisions = undoSetting<ArticleSaved | ArticleReverted, string | undefined>({
  change: ({ type, data }) => ({
    before: type === 'article.saved' ? data.revises : data.was,
    after: data.article_id,
  }),
  set: (article_id, was, first, docket) =>
    unlessErased({ type: 'article.reverted', ...about(first), data: { article_id, was } }, docket),
});

/** The value is the version at which it was published. */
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

type ProposalState = { status: string; result_id?: string };

const STATUS_AFTER: Record<string, string> = { 'proposal.made': 'pending', 'proposal.reopened': 'pending' };

/** What a suspect decided waits again for a lead, and what a suspect proposed is withdrawn. */
export const undoProposals = undoSetting<
  NewEvent<string, Parties & { result_id?: string; was?: ProposalState }>,
  ProposalState
>({
  change: ({ type, data: { result_id, was } }) => ({
    before: was ?? { status: type === 'proposal.made' ? 'withdrawn' : 'pending' },
    after: { status: STATUS_AFTER[type] ?? type.slice('proposal.'.length), ...(result_id && { result_id }) },
  }),
  narrowest: (wanted, present) => (present.status === 'withdrawn' ? present : wanted),
  set: ({ status, result_id }, was, first, docket) => {
    const { project_id, decider_ids } = first.data;
    const type = status === 'pending' ? 'proposal.reopened' : `proposal.${status}`;
    const event = { type, ...about(first), data: { project_id, decider_ids, result_id, was } };
    // Its note can be erased while it is pending, and that must not keep it in the leads' inbox.
    return status === 'withdrawn' ? event : unlessErased(event, docket);
  },
});
