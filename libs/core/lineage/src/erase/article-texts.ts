import type { Scene } from '#verbs';

/** What the caller has written on a proposal, or has been told about one of their own. */
export interface Remark {
  proposal_id: string;
  text: string;
  /** A proposal's note and reason go together, and a lead has no right to destroy a member's note. */
  isErasable: boolean;
}

/** The port through which an erasure learns of the caller's texts in articles and proposals. */
export abstract class ArticleTexts {
  /** The lineages with a revision that the caller owns or wrote, and that passes the test or is among `knownIds`. */
  abstract articlesWith(scene: Scene, test: (text: string) => boolean, knownIds: string[]): Promise<string[]>;
  abstract remarksOf(scene: Scene): Promise<Remark[]>;
}
