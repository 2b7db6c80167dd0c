import { setImmediate as nextTurn } from 'node:timers/promises';
import { chunk } from 'es-toolkit';
import type { Sql } from '#event-log';
import { idsOf } from '#kernel';
import {
  PASSAGE_IMPORTANCE,
  type IndexEntry,
  type PassageSource,
  type ArticlesInReach,
  type StoredPassage,
} from '#memory';
import type { SlotTable } from './slot-table.js';

const ARTICLES_A_PAGE = 16;
const VECTORS_A_PAGE = 2000;
/** Well over the number of passages in the longest article. */
const POSITIONS = 2 ** 16;

function entryOf(passage: StoredPassage): IndexEntry {
  const { id, article_id, owner_id, revision, position, features, sensitive } = passage;
  const recordedMs = Date.parse(passage.recorded_at);
  return {
    id,
    // The index needs a unique revision for each entry, and all of an article's passages come from one event.
    revision: revision + position / POSITIONS,
    standing: { owner_id, status: 'current', scope: 'user', passage_of: article_id, sensitive },
    validFromMs: recordedMs,
    validToMs: Infinity,
    recordedMs,
    importance: PASSAGE_IMPORTANCE,
    isFromArticle: true,
    features,
  };
}

/** Adds the passages of articles to a reader's index, the first time that a search includes them. */
export class PassageFeed {
  /** How many of the indexed passages belong to a revision that a later one has replaced. */
  outdated = 0;
  private readonly loadedIds = new Set<string>();
  private readonly countByLineage = new Map<string, number>();
  private readonly vectorless = new Map<string, IndexEntry>();

  constructor(
    private readonly slots: SlotTable,
    private readonly source: PassageSource,
  ) {}

  async take(sql: Sql, articles: ArticlesInReach, model: string | undefined): Promise<void> {
    const missing = [...articles.keys()].filter((id) => !this.loadedIds.has(id));
    for (const ids of chunk(missing, ARTICLES_A_PAGE)) {
      await this.add(await this.source.ofArticles(sql, ids));
      for (const id of ids) this.loadedIds.add(id);
    }
    if (model) await this.takeVectors(sql, articles, model);
  }

  private async add(passages: StoredPassage[]): Promise<void> {
    const replaced = new Set<string>();
    for (const [at, passage] of passages.entries()) {
      const { lineage_id } = passage;
      const count = this.countByLineage.get(lineage_id) ?? 0;
      if (!replaced.has(lineage_id)) this.outdated += count;
      this.countByLineage.set(lineage_id, replaced.has(lineage_id) ? count + 1 : 1);
      replaced.add(lineage_id);

      const entry = entryOf(passage);
      this.slots.put(entry);
      this.vectorless.set(entry.id, { ...entry, features: '' });
      if (at % 500 === 499) await nextTurn();
    }
  }

  private async takeVectors(sql: Sql, articles: ArticlesInReach, model: string): Promise<void> {
    const wanted = [...this.vectorless.values()].filter(({ standing }) =>
      articles.has(standing.passage_of ?? ''),
    );
    for (const page of chunk(wanted, VECTORS_A_PAGE)) {
      const ids = idsOf(page);
      for (const { id, base64 } of await this.source.vectorsOf(sql, ids, model)) {
        const { revision } = this.vectorless.get(id) as IndexEntry;
        if (base64) this.slots.setVector(revision, Buffer.from(base64, 'base64'));
        this.vectorless.delete(id);
      }
    }
  }
}
