import { about, amidDepartures, both, switchedOnBy, undoSetting, type NewEvent } from '#event-log';
import { afterBeliefs, type Holdings } from '#memory';
import type { GrantCarried, GrantRevoked, SharingSwitched } from './events.js';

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
export const undoCarries = afterBeliefs(
  undoSetting<GrantCarried, string, Holdings>({
    change: ({ data }) => ({ before: data.was, after: data.memory_id }),
    set: (memory_id, was, first, { facts: { memories, holding } }) => {
      const { status, lineage_id = memory_id } = memories.get(memory_id)!;
      if (holding.get(lineage_id)?.id !== memory_id) return status === 'erased' ? 'erased' : 'later_work';
      return { type: 'grant.carried', ...about(first), data: { ...first.data, memory_id, was } };
    },
  }),
);

export const undoSwitch = undoSetting<SharingSwitched, boolean>({
  change: ({ data }) => ({ before: !data.on, after: data.on }),
  narrowest: both,
  set: (on, _, { subject }, { actor }) =>
    actor.roles.includes('admin')
      ? { type: 'sharing.switched', subject, owner: actor.id, data: { on } }
      : 'needs_administrator',
});
