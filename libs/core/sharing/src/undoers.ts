import type { NewEvent } from '#event-log';
import type { GrantCarried, GrantRevoked, SharingSwitched } from '#sharing';
import { amidDepartures } from './departures.js';
import { about } from './docket.js';
import { both, switchedOnBy, undoSetting } from './setting.js';

const undoGrantChanges = undoSetting<NewEvent<string, GrantRevoked['data']>, boolean>({
  change: switchedOnBy('grant.created', 'grant.reinstated'),
  narrowest: both,
  set: (stands, _, first) => ({
    type: stands ? 'grant.reinstated' : 'grant.revoked',
    ...about(first),
    data: { grantee_id: first.data.grantee_id },
  }),
});

export const undoGrants = amidDepartures('grant.revoked', undoGrantChanges);

/** A grant goes back only to a version that holds again. */
export const undoCarries = undoSetting<GrantCarried, string>({
  change: ({ data }) => ({ before: data.was, after: data.memory_id }),
  set: (memory_id, was, first, { memories, holding }) => {
    const { status, lineage_id = memory_id } = memories.get(memory_id)!;
    if (holding.get(lineage_id)?.id !== memory_id) return status === 'erased' ? 'erased' : 'later_work';
    return { type: 'grant.carried', ...about(first), data: { ...first.data, memory_id, was } };
  },
});

export const undoSwitch = undoSetting<SharingSwitched, boolean>({
  change: ({ data }) => ({ before: !data.on, after: data.on }),
  narrowest: both,
  set: (on, _, { subject }, { actor }) =>
    actor.roles.includes('admin')
      ? { type: 'sharing.switched', subject, owner: actor.id, data: { on } }
      : 'needs_administrator',
});

const ITEM_CHANGES: Record<string, { before: string; after: string }> = {
  'recap.item_proposed': { before: 'withdrawn', after: 'pending' },
  'recap.item_reopened': { before: 'withdrawn', after: 'pending' },
  'recap.item_withdrawn': { before: 'pending', after: 'withdrawn' },
  'recap.item_accepted': { before: 'pending', after: 'accepted' },
  'recap.item_rejected': { before: 'pending', after: 'rejected' },
};

const undoItemChanges = undoSetting<NewEvent, string>({
  change: ({ type }) => ITEM_CHANGES[type],
  narrowest: (wanted, present) => (present === 'withdrawn' ? present : wanted),
  set: (wanted, present, first, { items }) => {
    if (present === 'accepted' || present === 'rejected') return 'final';
    const { erased, recap_id, receiver_id } = items.get(first.subject)!;
    if (wanted === 'pending' && erased) return 'erased';
    const type = wanted === 'pending' ? 'recap.item_reopened' : 'recap.item_withdrawn';
    return { type, ...about(first), data: { recap_id, receiver_id } };
  },
});

export const undoItems = amidDepartures('recap.item_withdrawn', undoItemChanges);
