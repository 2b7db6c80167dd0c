import { Injectable } from '@nestjs/common';
import { HIDDEN, VISIBLE } from '#ranking';
import type { Scene } from '#verbs';
import { Embeddings } from '#embeddings';
import { PassageSource, type Shelf, type StoredPassage } from '#memory';
import { Outlook } from './visibility.js';
import { ReaderIndexes } from './reader-indexes.js';

const SEARCHED_PASSAGES = 500;

/** Recall's own search, with nothing but passages in sight. */
@Injectable()
export class PassageSearch {
  constructor(
    private readonly indexes: ReaderIndexes,
    private readonly embeddings: Embeddings,
    private readonly source: PassageSource,
  ) {}

  /** Best first, among the revisions in `articleIds`, which the caller must have been found to read. */
  async among(
    scene: Scene,
    text: string,
    articleIds: Set<string>,
  ): Promise<{ passage: StoredPassage; score: number }[]> {
    // Here a shelf only says what to load. That of a recall would lack the caller's drafts.
    const shelf: Shelf = new Map([...articleIds].map((id) => [id, { via: 'own' }]));
    const [{ catalogue }, meaning] = await Promise.all([
      this.indexes.of(scene, { shelf }),
      this.embeddings.meaningOf(text),
    ]);
    const sight = new Outlook(catalogue, ({ passage_of = '' }) =>
      articleIds.has(passage_of) ? VISIBLE : HIDDEN,
    );
    const { hits } = catalogue.index.search(
      { text, meaning, limit: SEARCHED_PASSAGES },
      sight.advanceTo(Date.parse(scene.now)),
    );
    const stored = await this.source.withIds(
      scene.sql,
      hits.map(({ slot }) => catalogue.ids[slot]),
    );
    const byId = new Map(stored.map((passage) => [passage.id, passage]));
    return hits.flatMap(({ slot, score }) => {
      const passage = byId.get(catalogue.ids[slot]);
      return passage ? { passage, score } : [];
    });
  }
}
