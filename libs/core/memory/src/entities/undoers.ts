import { uniq } from 'es-toolkit';
import {
  about,
  combined,
  keptFor,
  switchedOnBy,
  undoSetting,
  type NewEvent,
  type Ruling,
  type Undoer,
} from '#event-log';
import { obstacleToMerge } from './decisions.js';
import { mergesOf } from './queries.js';
import type { MergeRow } from './rows.js';

const undoEachMerge = undoSetting<NewEvent, boolean, MergeRow[]>({
  change: switchedOnBy('entities.merged', 'entities.merge_restored'),
  set: (isMerged, _, first, { facts: merges }) =>
    merges.some(({ id }) => id === first.subject)
      ? { type: isMerged ? 'entities.merge_restored' : 'entities.merge_undone', ...about(first), data: {} }
      : 'erased',
});

/** A merge is restored only if it fits with those that stay: it must not merge an entity twice, or close a cycle. */
export const undoMerges: Undoer<MergeRow[]> = {
  source: {
    load: (sql, targets) => mergesOf(sql, uniq(targets.map(({ owner }) => owner))),
  },
  rule(history, docket) {
    const { reversals, kept } = undoEachMerge.rule(history, docket);
    const changing = new Set(reversals.map(({ event }) => event.subject));
    const live = docket.facts.filter(({ id, undone }) => !undone && !changing.has(id));
    const rulings = reversals.map((reversal): Ruling => {
      const merge = docket.facts.find(({ id }) => id === reversal.event.subject)!;
      if (merge.undone) {
        const rivals = live.filter(({ owner_id }) => owner_id === merge.owner_id);
        if (obstacleToMerge(merge.entity, merge.target, rivals))
          return { reversals: [], kept: keptFor('later_work', reversal.reverses) };
        live.push(merge);
      }
      return { reversals: [reversal], kept: [] };
    });
    return combined([{ reversals: [], kept }, ...rulings]);
  },
};
