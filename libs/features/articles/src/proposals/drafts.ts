import type { ProposalStatus } from './events.js';

/** The proposal that makes an article a draft. */
export interface DraftOffer {
  proposal_id: string;
  project_id: string;
  status: ProposalStatus;
}

/**
 * Only an approved addition makes the proposed article itself the project's word. An approved revision is copied
 * into the project's article, which moves on while the draft stays behind.
 */
export const leavesDraft = ({ status, revises }: { status: ProposalStatus; revises?: string }): boolean =>
  status !== 'approved' || revises !== undefined;

/** `leavesDraft` in SQL, for a query over `articles a`. */
const OFFERS = `FROM article_revisions offered JOIN proposals p ON p.article_id = offered.id
  WHERE offered.lineage_id = a.id AND (p.status <> 'approved' OR p.revises IS NOT NULL)`;

/** For a query over `articles a`. It is derived, so that it follows every verb, quarantine and older log by itself. */
export const IS_DRAFT = `((a.imported_draft OR EXISTS (SELECT 1 ${OFFERS}))
  AND NOT EXISTS (SELECT 1 FROM declarations WHERE lineage_id = a.id))`;

/** For a query over `articles a`: the latest `DraftOffer`, or NULL. */
export const LATEST_OFFER = `(
  SELECT json_build_object('proposal_id', p.id, 'project_id', p.project_id, 'status', p.status) ${OFFERS}
  ORDER BY p.revision DESC LIMIT 1)`;

/** The ids of all the articles that may be drafts, found without a pass over the others. */
export const POSSIBLE_DRAFTS = `SELECT id FROM articles WHERE imported_draft
  UNION SELECT lineage_id FROM proposals JOIN article_revisions ON article_revisions.id = article_id`;
