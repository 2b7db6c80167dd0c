import { pick } from 'es-toolkit';
import { WrittenBy, writtenBy } from '#memory';
import { Choice, Flag, Nested, ObjectList, Text, Time, Whole, reaches } from '#verbs';
import { isOwn, obstacleToRevising } from './access.js';
import type { Revision } from './article.js';
import { ROLES, type Role } from './events.js';
import type { DraftOffer } from './proposals/drafts.js';
import { PROPOSAL_STATUSES, type ProposalStatus } from './proposals/events.js';
import { isOwnDraft, type Opened } from './queries.js';

export class ArticleRevision {
  @Text({ about: 'This revision. Any id of an article opens its newest.' }) article_id!: string;
  @Text({ about: 'The id of its first revision, which stands for them all.' }) lineage_id!: string;
  @Whole() version!: number;
  @Text() title!: string;
  @Text({ optional: true, about: 'The uploaded file that it was read from.' }) filename?: string;
  @Whole({ about: 'The size of its content.' }) bytes!: number;
  @Text() author_user_id!: string;
  @Time() recorded_at!: string;
  @Nested(WrittenBy) written_by!: WrittenBy;
}

export class DeclaredIn {
  @Text() project_id!: string;
  @Choice(ROLES) role!: Role;
  @Text({ about: 'The revision that was declared. Members read that one and the later ones.' })
  article_id!: string;
}

export class ProposedIn implements DraftOffer {
  @Text() proposal_id!: string;
  @Text() project_id!: string;
  @Choice(PROPOSAL_STATUSES) status!: ProposalStatus;
}

export class ArticleSummary extends ArticleRevision {
  @Text() owner_user_id!: string;
  @Text({ optional: true, about: 'Where it was written. For its owner only.' }) project_id?: string;
  @ObjectList(DeclaredIn, { optional: true }) declared_in?: DeclaredIn[];
  @Flag({ optional: true }) published?: boolean;
  @Flag({
    optional: true,
    about: "It was only proposed, and is not the project's word. Recall leaves it out.",
  })
  draft?: boolean;
  @Nested(ProposedIn, { optional: true, about: "A draft's latest proposal." }) proposal?: ProposedIn;
  @Flag({ about: 'Whether this token may revise it.' }) can_revise!: boolean;
  @Choice(['own', 'shared', 'public']) via!: 'own' | 'shared' | 'public';
}

export class Article extends ArticleSummary {
  @Text({ about: 'Markdown.' }) content!: string;
  @Flag({ optional: true, about: 'The content is cut short. get_article gives all of it.' })
  truncated?: boolean;
  @Text({ optional: true, about: 'Set when this is an earlier revision.' }) newest_id?: string;
  @ObjectList(ArticleRevision, { optional: true, about: 'Oldest first.' }) history?: ArticleRevision[];
}

export const revisionView = (revision: Revision): ArticleRevision => ({
  article_id: revision.id,
  ...pick(revision, ['lineage_id', 'version', 'title', 'filename', 'bytes']),
  author_user_id: revision.author_id,
  recorded_at: revision.recorded_at,
  written_by: writtenBy(revision),
});

export function summaryView(opened: Opened, revision: Revision): ArticleSummary {
  const { lineage, access, reader } = opened;
  const draft = isOwnDraft(opened) || undefined;
  const declared = access.declarations.map(({ project_id, role, article_id }) => ({
    project_id,
    role,
    article_id,
  }));
  return {
    ...revisionView(revision),
    owner_user_id: lineage.owner_id,
    project_id: isOwn(reader.actor, lineage) ? lineage.project_id : undefined,
    declared_in: declared.length > 0 ? declared : undefined,
    published: lineage.published_from !== undefined || undefined,
    draft,
    proposal: draft && reaches(reader.actor, lineage.offer?.project_id) ? lineage.offer : undefined,
    can_revise: obstacleToRevising(lineage, access, reader) === undefined,
    via: access.via,
  };
}
