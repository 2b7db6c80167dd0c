import { LRUCache } from 'lru-cache';
import type { Scene } from '#verbs';
import { memoryProjection } from '../projection.js';
import { feedChanges } from './catalogue-feed.js';
import { Catalogue } from './catalogue.js';
import { Outlook, type Viewpoint } from './outlook.js';

const CACHED_OUTLOOKS = 16;

/** One reader's catalogue, kept level with the ledger. */
export class ReaderIndex {
  readonly catalogue = new Catalogue();
  private readonly outlooks = new LRUCache<string, Outlook>({ max: CACHED_OUTLOOKS });
  /** Every change up to this revision is in the catalogue. */
  private revision = 0;
  private catchingUp: Promise<unknown> = Promise.resolve();

  get approximateBytes(): number {
    return this.catalogue.approximateBytes + CACHED_OUTLOOKS * this.catalogue.ids.length;
  }

  /** Resolves once the catalogue has reached the scene. Callers take turns, so a load happens once. */
  catchUp({ sql, actor, changedAt }: Scene): Promise<void> {
    const turn = this.catchingUp.then(async () => {
      const needed = changedAt[memoryProjection.name] ?? 0;
      if (this.revision >= needed) return;
      const reached = await feedChanges(sql, actor.id, this.revision, (entry) => this.catalogue.put(entry));
      this.revision = Math.max(needed, reached);
    });
    this.catchingUp = turn.catch(() => undefined);
    return turn;
  }

  outlookFrom(viewpoint: Viewpoint, nowMs: number): Outlook {
    const key = JSON.stringify([viewpoint.situation, viewpoint.rings]);
    const outlook = this.outlooks.get(key) ?? new Outlook(this.catalogue, viewpoint);
    this.outlooks.set(key, outlook);
    return outlook.advanceTo(nowMs);
  }
}
