import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { NewEvent } from '#event-log';
import { idsOf } from '#kernel';
import { ContradictionSource, type ContradictionFlags, type MemoryFacts } from '#memory';
import { Settings } from '#settings';
import type { Scene } from '#verbs';
import { countUnchecked } from './checking/progress.js';
import { replacement, type Successor } from './decisions.js';
import { contradictionsProjection } from './projection.js';
import { AWAITS_REVIEW, selectOwn, type Contradiction } from './queries.js';

const CACHED_IDS = 500_000;

/** An owner's memories that were ever party to a contradiction. It only grows. */
interface Parties {
  ids: Set<string>;
  upTo: number;
}

function flagsOf({ id, status }: MemoryFacts, contradictions: Contradiction[]): ContradictionFlags {
  if (status === 'superseded') {
    const cause = contradictions.findLast((each) => each.retiring_id === id && each.status !== 'open');
    return { superseded_by: cause?.keeping_id };
  }
  const open = contradictions
    .filter((each) => each.status === 'open' && (each.retiring_id === id || each.keeping_id === id))
    .map((each) => ({
      contradiction_id: each.id,
      memory_id: each.retiring_id === id ? each.keeping_id : each.retiring_id,
    }));
  return open.length > 0 ? { contradictions: open } : {};
}

@Injectable()
export class StoredContradictions extends ContradictionSource {
  /** Remembers which memories were ever in a contradiction, so that most reads need no query. */
  private readonly parties = new LRUCache<string, Parties>({
    maxSize: CACHED_IDS,
    sizeCalculation: ({ ids }) => ids.size + 1,
  });

  constructor(private readonly settings: Settings) {
    super();
  }

  async flagsOn(scene: Scene, own: MemoryFacts[]): Promise<Map<string, ContradictionFlags>> {
    const parties = await this.partiesOf(scene);
    const involved = own.filter(({ id }) => parties.has(id));
    if (involved.length === 0) return new Map();
    const contradictions = await selectOwn(
      scene,
      `(retiring_id = ANY($4) OR keeping_id = ANY($4)) AND status IN ('open', 'retired', 'approved', 'kept_older')`,
      [idsOf(involved)],
    );
    return new Map(involved.map((memory) => [memory.id, flagsOf(memory, contradictions)]));
  }

  replacement(memory: MemoryFacts, successor: Successor): NewEvent[] {
    return replacement(memory, successor);
  }

  async countUnchecked(scene: Scene): Promise<number> {
    const { contradictions: mode, llmUrl } = this.settings;
    if (mode === 'off') return 0;
    // In this order, since a check hands its borderline pairs to the reviewer before it counts as done.
    const unchecked = await countUnchecked(scene);
    const inReview = llmUrl ? await selectOwn(scene, AWAITS_REVIEW) : [];
    return unchecked + new Set(inReview.map(({ keeping_id }) => keeping_id)).size;
  }

  private async partiesOf({ sql, actor, changedAt }: Scene): Promise<Set<string>> {
    const upTo = changedAt[contradictionsProjection.name] ?? 0;
    const known = this.parties.get(actor.id) ?? { ids: new Set<string>(), upTo: 0 };
    if (known.upTo >= upTo) return known.ids;
    const rows = await sql.query<Contradiction[]>(
      'SELECT retiring_id, keeping_id FROM contradictions WHERE owner_id = $1 AND revision > $2',
      [actor.id, known.upTo],
    );
    for (const { retiring_id, keeping_id } of rows) known.ids.add(retiring_id).add(keeping_id);
    this.parties.set(actor.id, { ids: known.ids, upTo });
    return known.ids;
  }
}
