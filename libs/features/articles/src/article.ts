import type { Instant } from '#kernel';
import type { ArticleText, DeclarationTerms } from './events.js';
import type { DraftOffer } from './proposals/drafts.js';

export const ARTICLE_BYTES = 2 * 1024 * 1024;

export interface Declaration extends DeclarationTerms {
  project_id: string;
  /** The role as it was declared. `role` says reference once a later brief has taken its place. */
  declared_as: DeclarationTerms['role'];
}

/** A chain of revisions, with all that decides who reads and who revises it. It holds no text. */
export interface Lineage {
  id: string;
  owner_id: string;
  project_id?: string;
  /** The newest revision. There is none once it is erased, or quarantined from its first revision on. */
  head_id?: string;
  head_version?: number;
  /** The version at which it was published. */
  published_from?: number;
  erased: boolean;
  declarations: Declaration[];
  /**
   * Whether it was proposed to a project and no project declares it. Recall leaves a draft out, or it would pass for
   * the project's word.
   */
  draft: boolean;
  offer?: DraftOffer;
}

export interface Revision extends Pick<ArticleText, 'title' | 'filename'> {
  id: string;
  lineage_id: string;
  version: number;
  revises?: string;
  author_id: string;
  proposal_id?: string;
  credential: string;
  credential_name?: string;
  recorded_at: Instant;
  bytes: number;
}

/** The revisions from the first to `headId`. One that a quarantine set aside is not among them. */
export function lineTo(headId: string | undefined, revisions: Revision[]): Revision[] {
  const byId = new Map<string | undefined, Revision>(revisions.map((revision) => [revision.id, revision]));
  const line: Revision[] = [];
  for (let at = byId.get(headId); at; at = byId.get(at.revises)) line.push(at);
  return line.reverse();
}
