import { ok } from 'node:assert';
import { idsOf, same, sameProposal } from '../answers.js';
import {
  addRevision,
  declarationIn,
  declare,
  followDraft,
  knowsProposal,
  leadsIn,
  mayOpen,
  mayRevise,
  newestOf,
  ownsArticle,
  sitsIn,
} from '../article-model.js';
import { ROLES } from '../dice.js';
import { hasJoined, leads, NEEDS } from '../model.js';

const TERMS = ['proposer', 'project', 'draft', 'target', 'role', 'status'];

const isPending = ({ status }) => status === 'pending';
const isStale = (project, target) =>
  !declarationIn(project, target.article) || target !== newestOf(target.article);

function propose(world, dice, seen) {
  const article = dice.mostly(world.articles, ({ erased }) => !erased);
  if (!article) return;
  const token = dice.tokenOf(article.owner, NEEDS.share);
  const others = ({ declared }) => declared.map((each) => each.article).filter((each) => each !== article);
  const revisable = world.projects.filter(
    (each) => hasJoined(article.owner, each) && others(each).length > 0,
  );
  const home = dice.maybe(65, revisable);
  const project = home ?? dice.mostly(world.projects, (each) => sitsIn(token, each));
  const revised = home && dice.mostly(world.articles, (each) => others(home).includes(each));
  const [draft, target] = [dice.revision(article), revised && dice.revision(revised)];
  const role = dice.maybe(target ? 5 : 35, ROLES);
  const proposal = { proposer: token.principal, project, draft, target, role, status: 'pending' };
  const isKnown =
    sitsIn(token, project) && [article, revised ?? article].every((each) => mayOpen(world, token, each));
  return {
    token,
    needs: 'share',
    args: { project_id: project.id, article_id: draft.id, revises: target?.id, role },
    refusals: isKnown
      ? [
          !ownsArticle(world, token, article) && 'forbidden',
          target && (role || revised === article) && 'invalid_argument',
          (target ? isStale(project, target) : declarationIn(project, article) && !role) && 'conflict',
        ]
      : ['not_found'],
    onAnswer(answer) {
      const standing = world.proposals.find((each) => TERMS.every((term) => each[term] === proposal[term]));
      if (standing) return sameProposal(answer, standing);
      ok(!idsOf(world.proposals).includes(answer.proposal_id), 'A proposal with other terms was given back.');
      world.proposals.push(Object.assign(proposal, { id: answer.proposal_id }));
      followDraft(world, article, seen);
      sameProposal(answer, proposal);
    },
  };
}

function approvalRefusals(world, token, { project, draft, target }) {
  const isOutdated = target ? isStale(project, target) : draft !== newestOf(draft.article);
  const isAllowed = token.canShare && (!target || mayRevise(world, token, target.article));
  return [isOutdated && 'conflict', !isAllowed && 'forbidden'];
}

function approve(world, proposal, resultId) {
  const { project, draft, target, role = 'reference', proposer } = proposal;
  if (target) addRevision(world, target.article, { id: resultId, content: draft.content, author: proposer });
  else declare(project, draft, role);
  proposal.result = target ? newestOf(target.article) : draft;
}

function review(world, dice, seen) {
  const proposal = dice.mostly(world.proposals.slice(dice.chance(70) ? -3 : 0), isPending);
  if (!proposal) return;
  const token = dice.tokenOf(
    dice.mostly(world.principals, (each) => leads(each, proposal.project)),
    NEEDS.share,
  );
  const [decision, status] = dice.chance(78) ? ['approve', 'approved'] : ['reject', 'rejected'];
  const approves = isPending(proposal) && decision === 'approve';
  return {
    token,
    needs: 'write',
    args: { proposal_id: proposal.id, decision },
    refusals: leadsIn(token, proposal.project)
      ? [
          !isPending(proposal) && proposal.status !== status && 'conflict',
          ...(approves ? approvalRefusals(world, token, proposal) : []),
        ]
      : [knowsProposal(token, proposal) ? 'forbidden' : 'not_found'],
    onAnswer(answer) {
      seen(`${proposal.target ? 'revision' : 'addition'} ${status}`, isPending(proposal));
      seen('decided by a delegate', token.principal !== proposal.project.owner);
      if (approves) approve(world, proposal, answer.result_id);
      proposal.status = status;
      followDraft(world, proposal.draft.article, seen);
      sameProposal(answer, proposal);
    },
  };
}

function withdraw(world, dice) {
  const proposal = dice.mostly(world.proposals, isPending, 70);
  if (!proposal) return;
  const token = dice.tokenOf(dice.chance(80) ? proposal.proposer : proposal.project.owner);
  return {
    token,
    needs: 'write',
    args: { proposal_id: proposal.id },
    refusals: knowsProposal(token, proposal)
      ? [
          token.principal !== proposal.proposer && 'forbidden',
          ['approved', 'rejected'].includes(proposal.status) && 'conflict',
        ]
      : ['not_found'],
    onAnswer(answer) {
      proposal.status = 'withdrawn';
      same(answer.status, proposal.status);
    },
  };
}

export default [
  { verb: 'propose_article', weight: 11, plan: propose },
  { verb: 'review_proposal', weight: 10, plan: review },
  { verb: 'withdraw_proposal', weight: 4, plan: withdraw },
];
