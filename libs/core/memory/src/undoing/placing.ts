import type { NewEvent, Recorded } from '#event-log';
import {
  obstacleToMerge,
  placementOf,
  type LoanEnded,
  type MemoryLent,
  type MemoryRescoped,
  type Placement,
  type TierChanged,
} from '#memory';
import { about, keptFor, together, type Docket, type Reason, type Ruling, type Undoer } from './docket.js';
import { switchedOnBy, undoSetting } from './setting.js';

/** A successor takes over ring and loans, so one that stays keeps them. */
function obstacleTo({ subject, revision }: Recorded, { memories, holding }: Docket): Reason | undefined {
  const { status, lineage_id = subject } = memories.get(subject)!;
  if (status === 'erased') return 'erased';
  return (holding.get(lineage_id)?.revision ?? 0) > revision ? 'later_work' : undefined;
}

export const undoMoves = undoSetting<MemoryRescoped, Placement>({
  change: ({ data }) => ({ before: placementOf(data.was), after: placementOf(data) }),
  set: (wanted, was, first, docket) =>
    obstacleTo(first, docket) ?? { type: 'memory.rescoped', ...about(first), data: { ...wanted, was } },
});

export const undoPromotions = undoSetting<TierChanged, boolean>({
  change: switchedOnBy('memory.promoted'),
  set: (isLongTerm, _, first, docket) =>
    obstacleTo(first, docket) ?? {
      type: isLongTerm ? 'memory.promoted' : 'memory.demoted',
      ...about(first),
      data: {},
    },
});

export const undoLoans = undoSetting<MemoryLent | LoanEnded, boolean>({
  key: ({ subject, data }) => `${subject} ${data.task_id}`,
  change: switchedOnBy('memory.lent'),
  set: (isLent, _, first, docket) =>
    obstacleTo(first, docket) ?? {
      type: isLent ? 'memory.lent' : 'memory.loan_ended',
      ...about(first),
      data: first.data,
    },
});

const undoEachMerge = undoSetting<NewEvent, boolean>({
  change: switchedOnBy('entities.merged', 'entities.merge_restored'),
  set: (isMerged, _, first, { merges }) =>
    merges.some(({ id }) => id === first.subject)
      ? { type: isMerged ? 'entities.merge_restored' : 'entities.merge_undone', ...about(first), data: {} }
      : 'erased',
});

/** A merge comes back only where those that stay leave room for it: a cycle would have no entity to stand for it. */
export const undoMerges: Undoer = (history, docket) => {
  const { reversals, kept } = undoEachMerge(history, docket);
  const changing = new Set(reversals.map(({ event }) => event.subject));
  const live = docket.merges.filter(({ id, undone }) => !undone && !changing.has(id));
  const rulings = reversals.map((reversal): Ruling => {
    const merge = docket.merges.find(({ id }) => id === reversal.event.subject)!;
    if (merge.undone) {
      const rivals = live.filter(({ owner_id }) => owner_id === merge.owner_id);
      if (obstacleToMerge(merge.entity, merge.target, rivals))
        return { reversals: [], kept: keptFor('later_work', reversal.reverses) };
      live.push(merge);
    }
    return { reversals: [reversal], kept: [] };
  });
  return together([{ reversals: [], kept }, ...rulings]);
};
