import { Injectable } from '@nestjs/common';
import { Presenter } from '#memory';
import { InboxSources, type InboxItem, type InboxSource } from '#review';
import type { Call, Scene } from '#verbs';
import { contradictionsProjection } from './projection.js';
import { RETIRED_ON_A_CLASH, selectOwn, type Contradiction } from './queries.js';
import { showContradictions } from './views.js';

const OPEN = { kind: 'contradiction', title: 'A newer memory may replace an older one' };
const RETIRED = {
  kind: 'supersession',
  title: 'A newer memory has replaced an older one; reject to keep both',
};

const itemFor = ({ id, status, owner_id, project_id, recorded_at }: Contradiction): InboxItem => ({
  item_id: id,
  ...(status === 'open' ? OPEN : RETIRED),
  category: 'memory',
  requested_by: owner_id,
  project_id,
  recorded_at,
  action: { tools: ['resolve_contradiction'], args: { contradiction_id: id } },
});

/**
 * One inbox item for all retirements on a clash. It shows the oldest, so that an agent can work through them one by
 * one.
 */
function clashesItem(clashes: Contradiction[]): InboxItem {
  const item = itemFor(clashes[0]);
  const count = clashes.length === 1 ? '1 memory' : `${clashes.length} memories`;
  return {
    ...item,
    item_id: `clashes:${item.requested_by}`,
    kind: 'clashes',
    title: `An earlier release retired ${count} that may still be true; see "engram contradiction clashes"`,
    project_id: undefined,
    action: { ...item.action, tools: [...item.action.tools, 'review_clashes'] },
  };
}

/** Asks about open contradictions and retirements on a clash, and reports each other retirement for a week. */
@Injectable()
export class WaitingContradictions implements InboxSource {
  readonly category = 'memory';
  readonly projection = contradictionsProjection.name;

  constructor(
    private readonly presenter: Presenter,
    sources: InboxSources,
  ) {
    sources.added.push(this);
  }

  async waiting(scene: Scene): Promise<InboxItem[]> {
    const isRecent = `recorded_at > $1::timestamptz - interval '7 days'`;
    const isReported = `status = 'retired' AND basis IS DISTINCT FROM 'clash' AND ${isRecent}`;
    const found = await selectOwn(scene, `status = 'open' OR ${isReported}`);
    const clashes = await selectOwn(scene, RETIRED_ON_A_CLASH);
    return [...found.map(itemFor), ...(clashes.length > 0 ? [clashesItem(clashes)] : [])];
  }

  async withText(call: Call, page: InboxItem[]): Promise<InboxItem[]> {
    const ids = page.flatMap(({ action }) => action.args.contradiction_id ?? []);
    if (ids.length === 0) return page;
    const views = await showContradictions(
      call,
      this.presenter,
      await selectOwn(call.scene, 'id = ANY($4)', [ids]),
    );
    return page.map((item) => {
      const view = views.find(
        ({ contradiction_id }) => contradiction_id === item.action.args.contradiction_id,
      );
      return view ? { ...item, retiring: view.retiring, keeping: view.keeping } : item;
    });
  }
}
