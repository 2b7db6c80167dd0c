import { LRUCache } from 'lru-cache';
import type { Sql } from '#event-log';
import {
  coverageKey,
  coveredBy,
  feedIndexEntries,
  feedVectors,
  Grants,
  isOwn,
  memoryProjection,
  changesOfGrantors,
  ownedBy,
  type IndexEntry,
  type PassageSource,
} from '#memory';
import { HIDDEN, VISIBLE, type Entity, type IndexOptions } from '#ranking';
import { usesSince } from '#usage';
import type { Scene } from '#verbs';
import { Catalogue } from './slot-table.js';
import { markOf, Outlook, type Viewpoint } from './visibility.js';
import { PassageFeed } from './passage-feed.js';

const CACHED_OUTLOOKS = 16;
const MAX_OUTDATED_PASSAGES = 20_000;

/** What a reader may see besides their own memories. What is left out is not brought up to date. */
export type Borrowings = Partial<Pick<Viewpoint, 'grants' | 'shelf'>>;

/** One reader's own and borrowed memories, kept level with the ledger, the vector cache and the reader's use. */
export class ReaderIndex {
  readonly catalogue: Catalogue;
  /** Whose vectors it takes. It is set once, when a model has loaded. */
  model?: string;
  private readonly outlooks = new LRUCache<string, { outlook: Outlook } & Borrowings>({
    max: CACHED_OUTLOOKS,
  });
  /** The revisions up to which each source has been taken in. */
  private readonly reached = { own: 0, borrowed: 0, uses: 0 };
  /** All that these cover is in the catalogue. */
  private loadedGrants = new Grants([]);
  /** Whoever has a memory in the catalogue, even under a grant that has ended: it may be granted again. */
  private readonly grantorIds = new Set<string>();
  /** By owner, the revisions of the memories that still lack a vector. */
  private readonly vectorless = new Map<string, number[]>();
  private readonly passages: PassageFeed;
  private usesEdition?: string;
  private catchingUp: Promise<unknown> = Promise.resolve();

  constructor(
    readonly options: IndexOptions,
    passages: PassageSource,
  ) {
    this.catalogue = new Catalogue(options);
    this.passages = new PassageFeed(this.catalogue, passages);
  }

  /** Slots are never removed, and each revision of an article takes new ones. */
  get isWorthReloading(): boolean {
    return this.passages.outdated > MAX_OUTDATED_PASSAGES;
  }

  get approximateBytes(): number {
    return this.catalogue.approximateBytes + CACHED_OUTLOOKS * this.catalogue.ids.length;
  }

  /** Resolves once the catalogue has reached the scene. Callers take turns, so a load happens once. */
  catchUp(scene: Scene, usesEdition: string, { grants, shelf }: Borrowings): Promise<void> {
    const turn = this.catchingUp.then(async () => {
      const needed = scene.changedAt[memoryProjection.name] ?? 0;
      await this.takeOwn(scene, needed);
      if (grants) await this.takeBorrowed(scene.sql, grants, needed);
      await this.takeVectors(scene.sql);
      if (shelf) await this.passages.take(scene.sql, shelf, this.model);
      if (this.usesEdition !== usesEdition) await this.takeUses(scene);
      this.usesEdition = usesEdition;
    });
    this.catchingUp = turn.catch(() => undefined);
    return turn;
  }

  outlookFrom(viewpoint: Viewpoint, nowMs: number): Outlook {
    const { actor, situation, rings, grants, shelf, unasked } = viewpoint;
    const key = JSON.stringify([situation, rings, actor.token.projectIds, shelf !== undefined, unasked]);
    const cached = this.outlooks.get(key);
    if (cached?.grants === grants && cached.shelf === shelf) return cached.outlook.advanceTo(nowMs);
    const outlook = new Outlook(this.catalogue, (memory) => markOf(memory, viewpoint));
    this.outlooks.set(key, { outlook, grants, shelf });
    return outlook.advanceTo(nowMs);
  }

  /** Of the reader's own current memories, in every ring. */
  ownEntities({ actor, now }: Scene): (Entity & { count: number })[] {
    const own = new Outlook(this.catalogue, (memory) =>
      memory.status === 'current' && !memory.passage_of && isOwn(actor, memory) ? VISIBLE : HIDDEN,
    );
    return this.catalogue.index.entities(own.advanceTo(Date.parse(now)));
  }

  private put(entry: IndexEntry): void {
    const isNew = !this.catalogue.has(entry);
    this.catalogue.put(entry);
    if (!isNew || entry.standing.status === 'erased') return;
    const revisions = this.vectorless.get(entry.standing.owner_id) ?? [];
    this.vectorless.set(entry.standing.owner_id, revisions);
    revisions.push(entry.revision);
  }

  private async takeOwn({ sql, actor }: Scene, needed: number): Promise<void> {
    if (this.reached.own >= needed) return;
    const last = await feedIndexEntries(sql, ownedBy(actor.id), this.reached.own, (entry) => this.put(entry));
    this.reached.own = Math.max(needed, last);
  }

  private async takeBorrowed(sql: Sql, grants: Grants, needed: number): Promise<void> {
    const take = (entry: IndexEntry): void => {
      // A grant can name one memory, so a borrowed one is judged by its id too.
      const standing = { ...entry.standing, id: entry.id };
      if (this.catalogue.has(entry) || grants.covering(standing).length > 0) this.put({ ...entry, standing });
    };
    const loadedIds =
      grants === this.loadedGrants ? undefined : new Set(this.loadedGrants.all.map(coverageKey));
    const added = loadedIds ? grants.all.filter((grant) => !loadedIds.has(coverageKey(grant))) : [];
    if (this.grantorIds.size > 0 && this.reached.borrowed < needed) {
      await feedIndexEntries(
        sql,
        changesOfGrantors([...this.grantorIds], grants.all),
        this.reached.borrowed,
        take,
      );
    }
    this.reached.borrowed = Math.max(this.reached.borrowed, needed);
    // Until the added ones are in, so that a load that fails is done again.
    if (loadedIds)
      this.loadedGrants = new Grants(grants.all.filter((grant) => loadedIds.has(coverageKey(grant))));
    for (const grant of added) this.grantorIds.add(grant.grantor_id);
    for (const selection of coveredBy(added)) await feedIndexEntries(sql, selection, 0, take);
    this.loadedGrants = grants;
  }

  private async takeVectors(sql: Sql): Promise<void> {
    const { model } = this;
    if (!model) return;
    for (const [ownerId, revisions] of this.vectorless) {
      const left = await feedVectors(sql, { ownerId, model }, revisions, (revision, packed) =>
        this.catalogue.setVector(revision, packed),
      );
      if (left.length > 0) this.vectorless.set(ownerId, left);
      else this.vectorless.delete(ownerId);
    }
  }

  private async takeUses({ sql, actor }: Scene): Promise<void> {
    for (const [memoryId, count, lastUsedMs, revision] of await usesSince(sql, actor.id, this.reached.uses)) {
      this.catalogue.uses.set(memoryId, { count, lastUsedMs });
      this.reached.uses = Math.max(this.reached.uses, revision);
    }
  }
}
