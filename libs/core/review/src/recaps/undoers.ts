import {
  about,
  amidDepartures,
  defineReason,
  inPages,
  subjectsOf,
  undoSetting,
  type NewEvent,
  type Recorded,
  type Sql,
} from '#event-log';
import { itemParties } from './queries.js';

const FINAL = defineReason(
  'final',
  'The review of an item is final. What was accepted is retired as a memory.',
);

type Item = Awaited<ReturnType<typeof itemParties>>[number];

async function loadItems(sql: Sql, targets: Recorded[]): Promise<Map<string, Item>> {
  const items = await inPages(subjectsOf(targets), (ids) => itemParties(sql, ids));
  return new Map(items.map((item) => [item.id, item]));
}

const ITEM_CHANGES: Record<string, { before: string; after: string }> = {
  'recap.item_proposed': { before: 'withdrawn', after: 'pending' },
  'recap.item_reopened': { before: 'withdrawn', after: 'pending' },
  'recap.item_withdrawn': { before: 'pending', after: 'withdrawn' },
  'recap.item_accepted': { before: 'pending', after: 'accepted' },
  'recap.item_rejected': { before: 'pending', after: 'rejected' },
};

const undoItemChanges = undoSetting<NewEvent, string, Map<string, Item>>({
  source: { load: loadItems },
  ignoresText: true,
  change: ({ type }) => ITEM_CHANGES[type],
  narrowest: (wanted, present) => (present === 'withdrawn' ? present : wanted),
  set: (wanted, present, first, { facts: items }) => {
    if (present === 'accepted' || present === 'rejected') return FINAL;
    // An undecided item that no target is about is in the history only because a target erased it.
    const item = items.get(first.subject);
    if (!item || (wanted === 'pending' && item.erased)) return 'erased';
    const { recap_id, receiver_id } = item;
    const type = wanted === 'pending' ? 'recap.item_reopened' : 'recap.item_withdrawn';
    return { type, ...about(first), data: { recap_id, receiver_id } };
  },
});

export const undoItems = amidDepartures('recap.item_withdrawn', undoItemChanges);
