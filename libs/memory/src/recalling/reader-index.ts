import { LRUCache } from 'lru-cache';
import type { Sql } from '#event-log';
import { HIDDEN, VISIBLE, type Entity, type IndexOptions } from '#recall';
import { usesSince } from '#usage';
import type { Scene } from '#verbs';
import { memoryProjection } from '../projection.js';
import { isOwn } from '../visibility.js';
import { feedChanges } from './catalogue-feed.js';
import { Catalogue } from './catalogue.js';
import { markOf, Outlook, type Viewpoint } from './outlook.js';
import { feedVectors } from './vector-feed.js';

const CACHED_OUTLOOKS = 16;

/** One reader's catalogue, kept level with the ledger, the vector cache and the reader's use. */
export class ReaderIndex {
  readonly catalogue: Catalogue;
  private readonly outlooks = new LRUCache<string, Outlook>({ max: CACHED_OUTLOOKS });
  /** The revisions up to which each source has been taken in. */
  private readonly reached = { memories: 0, vectors: 0, uses: 0 };
  private catchingUp: Promise<unknown> = Promise.resolve();

  constructor(readonly options: IndexOptions & { model?: string }) {
    this.catalogue = new Catalogue(options);
  }

  get approximateBytes(): number {
    return this.catalogue.approximateBytes + CACHED_OUTLOOKS * this.catalogue.ids.length;
  }

  /** Resolves once the catalogue has reached the scene. Callers take turns, so a load happens once. */
  catchUp(scene: Scene): Promise<void> {
    const turn = this.catchingUp.then(async () => {
      await this.takeMemories(scene);
      await this.takeVectors(scene);
      await this.takeUses(scene.sql, scene.actor.id);
    });
    this.catchingUp = turn.catch(() => undefined);
    return turn;
  }

  outlookFrom(viewpoint: Viewpoint, nowMs: number): Outlook {
    const key = JSON.stringify([viewpoint.situation, viewpoint.rings]);
    const outlook =
      this.outlooks.get(key) ?? new Outlook(this.catalogue, (memory) => markOf(memory, viewpoint));
    this.outlooks.set(key, outlook);
    return outlook.advanceTo(nowMs);
  }

  /** Of the reader's own current memories, in every ring. */
  ownEntities({ actor, now }: Scene): (Entity & { count: number })[] {
    const own = new Outlook(this.catalogue, (memory) =>
      memory.status === 'current' && isOwn(actor, memory) ? VISIBLE : HIDDEN,
    );
    return this.catalogue.index.entities(own.advanceTo(Date.parse(now)));
  }

  private async takeMemories({ sql, actor, changedAt }: Scene): Promise<void> {
    const needed = changedAt[memoryProjection.name] ?? 0;
    if (this.reached.memories >= needed) return;
    const last = await feedChanges(sql, actor.id, this.reached.memories, (entry) =>
      this.catalogue.put(entry),
    );
    this.reached.memories = Math.max(needed, last);
  }

  private async takeVectors({ sql, actor }: Scene): Promise<void> {
    const { model } = this.options;
    const range = { after: this.reached.vectors, upTo: this.catalogue.lastRevision };
    if (!model || range.after >= range.upTo) return;
    this.reached.vectors = await feedVectors(sql, { ownerId: actor.id, model }, range, (revision, packed) =>
      this.catalogue.setVector(revision, packed),
    );
  }

  private async takeUses(sql: Sql, readerId: string): Promise<void> {
    for (const [memoryId, count, lastUsedMs, revision] of await usesSince(sql, readerId, this.reached.uses)) {
      this.catalogue.uses.set(memoryId, { count, lastUsedMs });
      this.reached.uses = Math.max(this.reached.uses, revision);
    }
  }
}
