import { ARTICLE_BYTES, DeclaredIn, Proposal } from '#articles';
import { TITLE_BYTES } from '#memory';
import { Choice, Flag, ObjectList, Text, Time, Whole } from '#verbs';
import { ExportedProject } from '../records.js';

const MAX_LISTED = 10_000;

/** A record is one revision, since a whole history may be larger than any request. */
export class ExportedRevision {
  @Choice(['engram.article_revision/1']) type!: 'engram.article_revision/1';
  @Text({ about: "The id of the article's first revision." }) lineage_id!: string;
  @Text() article_id!: string;
  @Whole({ min: 1 }) version!: number;
  @Text({ optional: true, about: 'The revision that it replaced.' }) revises?: string;
  @Text({ maxBytes: TITLE_BYTES }) title!: string;
  @Text({ optional: true, maxBytes: TITLE_BYTES }) filename?: string;
  @Text() author_user_id!: string;
  @Time() recorded_at!: string;
  @ObjectList(ExportedProject, { optional: true, maxItems: 1, about: 'Where the article was first saved.' })
  projects?: ExportedProject[];
  @Text({ maxBytes: TITLE_BYTES, about: "Of the article's newest revision." }) newest_title!: string;
  @Text({ about: 'With newest_title, it tells an article that you have under another id.' })
  newest_hash!: string;
  @Flag({ optional: true, about: 'On the newest revision.' }) published?: boolean;
  @Flag({ optional: true, about: 'It was only proposed, and recall leaves it out.' }) draft?: boolean;
  @ObjectList(DeclaredIn, { optional: true, maxItems: MAX_LISTED, about: 'On the newest revision.' })
  declared_in?: DeclaredIn[];
  @ObjectList(Proposal, { optional: true, maxItems: MAX_LISTED, about: 'Yours, of this revision.' })
  proposals?: Proposal[];
  @Text({ maxBytes: ARTICLE_BYTES }) content!: string;
}
