import { pick } from 'es-toolkit';
import { Choice, Text, Time } from '#verbs';
import { ROLES, type Role } from '../events.js';
import { PROPOSAL_STATUSES, type ProposalStatus } from './events.js';
import { type StoredProposal } from './proposal.js';

export class Proposal {
  @Text() proposal_id!: string;
  @Text() project_id!: string;
  @Choice(['addition', 'revision']) kind!: 'addition' | 'revision';
  @Choice(PROPOSAL_STATUSES) status!: ProposalStatus;
  @Text({ about: 'The proposed revision.' }) article_id!: string;
  @Text({ optional: true, about: 'Absent once erased.' }) title?: string;
  @Text({ optional: true, about: "The revision of the project's article that it would replace." })
  revises?: string;
  @Choice(ROLES, { optional: true }) role?: Role;
  @Text({ optional: true }) note?: string;
  @Text() proposer_user_id!: string;
  @Text() proposer_name!: string;
  @Time() recorded_at!: string;
  @Text({ optional: true }) decided_by?: string;
  @Time({ optional: true }) decided_at?: string;
  @Text({ optional: true }) reason?: string;
  @Text({ optional: true, about: 'Once approved: the revision that the project got.' }) result_id?: string;
}

export const proposalView = (proposal: StoredProposal): Proposal => ({
  proposal_id: proposal.id,
  project_id: proposal.project_id,
  kind: proposal.revises ? 'revision' : 'addition',
  ...pick(proposal, ['status', 'article_id', 'title', 'revises', 'role', 'note']),
  proposer_user_id: proposal.proposer_id,
  ...pick(proposal, ['proposer_name', 'recorded_at', 'decided_by', 'decided_at', 'reason', 'result_id']),
});
