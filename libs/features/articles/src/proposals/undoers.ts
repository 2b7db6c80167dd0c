import { about, undoSetting, type NewEvent } from '#event-log';
import { unlessErased } from '../undoers.js';
import type { Parties } from './events.js';

type ProposalState = { status: string; result_id?: string };

const STATUS_AFTER: Record<string, string> = { 'proposal.made': 'pending', 'proposal.reopened': 'pending' };

/** What a suspect decided waits again for a lead, and what a suspect proposed is withdrawn. */
export const undoProposals = undoSetting<
  NewEvent<string, Parties & { result_id?: string; was?: ProposalState }>,
  ProposalState
>({
  change: ({ type, data: { result_id, was } }) => ({
    before: was ?? { status: type === 'proposal.made' ? 'withdrawn' : 'pending' },
    after: { status: STATUS_AFTER[type] ?? type.slice('proposal.'.length), ...(result_id && { result_id }) },
  }),
  narrowest: (wanted, present) => (present.status === 'withdrawn' ? present : wanted),
  set: ({ status, result_id }, was, first, docket) => {
    const { project_id, decider_ids } = first.data;
    const type = status === 'pending' ? 'proposal.reopened' : `proposal.${status}`;
    const event = { type, ...about(first), data: { project_id, decider_ids, result_id, was } };
    // Its note can be erased while it is pending, and that must not keep it in the leads' inbox.
    return status === 'withdrawn' ? event : unlessErased(event, docket);
  },
});
