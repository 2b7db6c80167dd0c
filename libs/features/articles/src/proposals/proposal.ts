import type { Instant } from '#kernel';
import { reaches } from '#verbs';
import type { Reader } from '../access.js';
import type { ProposalMade, ProposalStatus } from './events.js';

type Terms = ProposalMade['data'];

export interface StoredProposal extends Terms {
  id: string;
  proposer_id: string;
  proposer_name: string;
  /** Of the proposed revision, until that is erased. */
  title?: string;
  note?: string;
  recorded_at: Instant;
  status: ProposalStatus;
  decided_by?: string;
  decided_at?: Instant;
  result_id?: string;
  reason?: string;
}

export const decides = ({ seats }: Reader, { project_id }: StoredProposal): boolean =>
  seats.get(project_id)?.leads ?? false;

/** To anybody but its proposer and the project's leads, a proposal does not exist. */
export const sees = (reader: Reader, proposal: StoredProposal): boolean =>
  decides(reader, proposal) ||
  (proposal.proposer_id === reader.actor.id && reaches(reader.actor, proposal.project_id));
