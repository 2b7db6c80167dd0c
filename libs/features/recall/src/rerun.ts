import { Injectable } from '@nestjs/common';
import { VISIBLE } from '#ranking';
import type { AskedText, RecordedRecall } from '#usage';
import type { Scene } from '#verbs';
import { Embeddings } from '#embeddings';
import { PassageSource } from '#memory';
import { Hindsight } from './point-in-time.js';
import type { Viewpoint } from './visibility.js';
import { ReaderIndexes } from './reader-indexes.js';

const SEARCHED_RANKS = 1000;

/** Asks one of the caller's recorded queries again, over their own memories as known then and those that they borrow now. */
@Injectable()
export class Rerun {
  constructor(
    private readonly indexes: ReaderIndexes,
    private readonly embeddings: Embeddings,
    private readonly passages: PassageSource,
  ) {}

  /** For a memory that was in reach then, and that the caller may see now. Counts from 1. */
  async rankOf(
    scene: Scene,
    viewer: Viewpoint,
    { read_at, situation, asked }: RecordedRecall & { asked: AskedText },
    memoryId: string,
  ): Promise<number | 'no_match' | 'unknown'> {
    const { query: text, entity_ids: entityIds } = asked;
    const viewpoint = {
      ...viewer,
      unasked: situation.unasked,
      shelf: situation.include_articles && (await this.passages.shelfOf(scene)),
    };
    const { valid_at, known_at = read_at } = situation;
    const clocks = { valid_at: valid_at ?? known_at, known_at: known_at < read_at ? known_at : read_at };
    const [past, { catalogue }, meaning] = await Promise.all([
      Hindsight.load(scene.sql, viewpoint, clocks, scene.now),
      this.indexes.of(scene, viewpoint),
      text ? this.embeddings.meaningOf(text) : undefined,
    ]);
    const slot = catalogue.ids.indexOf(memoryId);
    if (slot < 0) return 'unknown';
    const marks = past.marksOver(catalogue);
    // A borrowed memory may have changed rings since.
    marks.set(slot, VISIBLE);

    const nowMs = Date.parse(scene.now);
    const strengthOf = (each: number): number => catalogue.strengthAt(each, nowMs);
    const { hits, more } = catalogue.index.search(
      { text, entityIds, limit: SEARCHED_RANKS, meaning, strengthOf },
      marks,
    );
    const at = hits.findIndex((hit) => hit.slot === slot);
    if (at >= 0) return at + 1;
    return more ? 'unknown' : 'no_match';
  }
}
