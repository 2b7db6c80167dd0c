import { conflict, forbidden, invalidArgument, newId } from '#kernel';
import type { Actor } from '#verbs';
import type { Reader } from '../access.js';
import type { Lineage } from '../article.js';
import { demandOwn } from '../decisions.js';
import type {
  Parties,
  ProposalApproved,
  ProposalMade,
  ProposalRejected,
  ProposalWithdrawn,
} from './events.js';
import { decides, type StoredProposal } from './proposal.js';

const isDeclaredIn = ({ declarations }: Lineage, projectId: string): boolean =>
  declarations.some(({ project_id }) => project_id === projectId);

export function demandDeclared(target: Lineage, projectId: string): void {
  if (!isDeclaredIn(target, projectId))
    throw conflict(
      'The article to revise is not declared in this project. get_project lists those that are.',
    );
}

/** `target` is the article that `terms.revises` names. */
export function propose(
  actor: Actor,
  terms: ProposalMade['data'],
  note: string | undefined,
  { draft, target }: { draft: Lineage; target?: Lineage },
): ProposalMade {
  demandOwn(actor, draft, 'propose');
  if (target) {
    if (terms.role) throw invalidArgument('A revision keeps the role of its article. Leave out role.');
    demandDeclared(target, terms.project_id);
    if (target.id === draft.id)
      throw invalidArgument(
        'article_id and revises are the same article. Save your text as a new one, and propose that.',
      );
    if (target.head_id !== terms.revises)
      throw conflict(
        `The newest revision is ${target.head_id}. Read that one, and propose a revision of it.`,
      );
  } else if (isDeclaredIn(draft, terms.project_id) && !terms.role) {
    throw conflict('This article is already declared in the project, which reads its newest revision.');
  }
  return { type: 'proposal.made', subject: newId('proposal'), owner: actor.id, data: terms, text: { note } };
}

const about = ({
  id,
  proposer_id,
  project_id,
  decider_ids,
}: StoredProposal): { subject: string; owner: string; data: Parties } => ({
  subject: id,
  owner: proposer_id,
  data: { project_id, decider_ids },
});

/** Whether there is anything left to do. A decision is final, and repeating it changes nothing. */
function isOpenTo(outcome: StoredProposal['status'], { status }: StoredProposal): boolean {
  if (status !== 'pending' && status !== outcome)
    throw conflict(`This proposal is already ${status}. A new one can be made with propose_article.`);
  return status === 'pending';
}

export function awaitsDecision(
  reader: Reader,
  proposal: StoredProposal,
  outcome: 'approved' | 'rejected',
): boolean {
  if (!decides(reader, proposal))
    throw forbidden("Only the project's owner or a delegate decides on a proposal. Wait for one of them.");
  return isOpenTo(outcome, proposal);
}

export function approved(proposal: StoredProposal, result_id: string, reason?: string): ProposalApproved {
  const { data, ...ids } = about(proposal);
  return { type: 'proposal.approved', ...ids, data: { ...data, result_id }, text: { reason } };
}

export const rejected = (proposal: StoredProposal, reason?: string): ProposalRejected => ({
  type: 'proposal.rejected',
  ...about(proposal),
  text: { reason },
});

export function withdraw(actor: Actor, proposal: StoredProposal): ProposalWithdrawn[] {
  if (proposal.proposer_id !== actor.id)
    throw forbidden('Only its proposer withdraws a proposal. Reject it with review_proposal.');
  return isOpenTo('withdrawn', proposal) ? [{ type: 'proposal.withdrawn', ...about(proposal) }] : [];
}
