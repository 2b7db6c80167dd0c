import { Choice, Text, Time } from '#verbs';
import { ROLES, type Role } from '../events.js';
import { PROPOSAL_STATUSES, type ProposalStatus, type StoredProposal } from './proposal.js';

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
  status: proposal.status,
  article_id: proposal.article_id,
  title: proposal.title,
  revises: proposal.revises,
  role: proposal.role,
  note: proposal.note,
  proposer_user_id: proposal.proposer_id,
  proposer_name: proposal.proposer_name,
  recorded_at: proposal.recorded_at,
  decided_by: proposal.decided_by,
  decided_at: proposal.decided_at,
  reason: proposal.reason,
  result_id: proposal.result_id,
});
