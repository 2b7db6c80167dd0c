import type { NewEvent } from '#event-log';
import type { Role } from '../events.js';

export const PROPOSAL_STATUSES = ['pending', 'approved', 'rejected', 'withdrawn'] as const;
export type ProposalStatus = (typeof PROPOSAL_STATUSES)[number];

/** `decider_ids`: the project's leads when it was made, to whom it is announced. The owner is the proposer. */
export interface Parties {
  project_id: string;
  decider_ids: string[];
}

/** `article_id` is a revision of the proposer's own. With `revises` it is offered as that article's next text. */
export type ProposalMade = NewEvent<
  'proposal.made',
  Parties & { article_id: string; revises?: string; role?: Role },
  { note?: string }
>;

/** `result_id`: the revision that the project now has. */
export type ProposalApproved = NewEvent<
  'proposal.approved',
  Parties & { result_id: string },
  { reason?: string }
>;

export type ProposalRejected = NewEvent<'proposal.rejected', Parties, { reason?: string }>;

export type ProposalWithdrawn = NewEvent<'proposal.withdrawn', Parties>;

/**
 * A quarantine, or its undoing, made it pending again. Every proposal event that they write has the earlier state in
 * `was`.
 */
export type ProposalReopened = NewEvent<'proposal.reopened', Parties>;

export type ProposalEvent =
  ProposalMade | ProposalApproved | ProposalRejected | ProposalWithdrawn | ProposalReopened;
