import { leavesDraft, type ArticleSaved, type Lineage } from '#articles';
import { conflict, invalidArgument } from '#kernel';
import { restoredId } from '../restored-id.js';
import type { ExportedRevision } from './record.js';

/** What an earlier import, or an earlier record of this one, has made of the article. */
export type Restored = Pick<Lineage, 'head_id' | 'head_version' | 'published_from' | 'declarations'>;

export function demandPossible({ lineage_id, article_id, revises }: ExportedRevision): void {
  if ((revises === undefined) !== (article_id === lineage_id))
    throw invalidArgument(
      'A first revision has its own id as lineage_id, and every other has revises. Correct one of them.',
    );
}

/** An import shows nothing to anybody, and never writes over what was done here. */
export function demandNext(ownerId: string, { revises }: ExportedRevision, restored?: Restored): void {
  if (revises === undefined) return;
  if (restored?.head_id !== restoredId('art_', ownerId, revises))
    throw conflict(
      'The revision that it replaced is not the newest here. Import that one first, or save this text with save_article.',
    );
  if (restored.published_from !== undefined || restored.declarations.length > 0)
    throw conflict(
      'Others now read the restored article. To show them this text, save it with save_article.',
    );
}

/** An export of an earlier release has no `draft`, and tells it by each revision's proposals. Undefined changes nothing. */
function isDraft({ draft, declared_in, proposals = [] }: ExportedRevision): boolean | undefined {
  if (declared_in?.length) return false;
  return draft || proposals.some(leavesDraft) || undefined;
}

/** The importer is the author, since a file can claim anything. */
export function restoredRevision(
  ownerId: string,
  record: ExportedRevision,
  text: ArticleSaved['text'],
  place: { version: number; project_id?: string },
): ArticleSaved {
  const { lineage_id, article_id, revises } = record;
  const here = (id: string): string => restoredId('art_', ownerId, id);
  const data = {
    article_id: here(article_id),
    revises: revises && here(revises),
    author_id: ownerId,
    draft: isDraft(record),
    ...place,
  };
  return { type: 'article.saved', subject: here(lineage_id), owner: ownerId, data, text };
}
