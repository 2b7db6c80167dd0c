import { aDeclaration, aLineage, aProposal, aReader } from '../../../../../test/articles/facts.js';
import { anActor, refused } from '../../../../../test/support/facts.js';
import { approved, awaitsDecision, propose, rejected, withdraw } from './decisions.js';

const cy = anActor({ id: 'cy' });
const declarations = [aDeclaration('shop')];
const draft = aLineage({ id: 'art_draft', owner_id: 'cy' });
const target = aLineage({ declarations });

const offer = (terms, articles, actor = cy) =>
  propose(actor, { project_id: 'shop', ...terms }, 'We lack this.', { draft, ...articles });

describe('proposing', () => {
  it("is for the article's owner", () => {
    expect(offer({}, {})).toMatchObject({
      type: 'proposal.made',
      owner: 'cy',
      data: { project_id: 'shop' },
      text: { note: 'We lack this.' },
    });
    expect(() => offer({}, {}, anActor())).toThrow(refused('forbidden'));
  });

  it('takes an article that is already declared only for the sake of a role', () => {
    const articles = { draft: { ...draft, declarations } };
    expect(offer({ role: 'brief' }, articles).data.role).toBe('brief');
    expect(() => offer({}, articles)).toThrow(refused('conflict', 'already declared'));
  });

  it('takes a revision of the newest text of a declared article', () => {
    expect(offer({ revises: 'art_2' }, { target }).data.revises).toBe('art_2');
  });

  it.each([
    ['of an earlier text', { revises: 'art_1' }, {}, 'conflict', 'newest revision is art_2'],
    ['with a role', { role: 'brief' }, {}, 'invalid_argument', 'Leave out role'],
    ['of an undeclared article', {}, { target: aLineage() }, 'conflict', 'not declared'],
    ['of itself', {}, { target: { ...draft, declarations } }, 'invalid_argument', 'same article'],
  ])('refuses a revision %s', (_, terms, articles, code, words) => {
    const proposing = () => offer({ revises: 'art_2', ...terms }, { target, ...articles });
    expect(proposing).toThrow(refused(code, words));
  });
});

describe('deciding', () => {
  const lead = aReader('ann', { shop: { leads: true } });

  it("is for the project's leads", () => {
    expect(awaitsDecision(lead, aProposal(), 'approved')).toBe(true);
    for (const seats of [{ shop: { leads: false } }, { other: { leads: true } }])
      expect(() => awaitsDecision(aReader('cy', seats), aProposal(), 'approved')).toThrow(
        refused('forbidden'),
      );
  });

  it('is final, and changes nothing when it is repeated', () => {
    const decided = aProposal({ status: 'approved' });
    expect(awaitsDecision(lead, decided, 'approved')).toBe(false);
    expect(() => awaitsDecision(lead, decided, 'rejected')).toThrow(refused('conflict', 'already approved'));
  });

  it('is recorded for the proposer, with the reason as text that can be erased', () => {
    const recorded = { subject: 'prp_1', owner: 'cy', text: { reason: 'Why.' } };
    const data = { project_id: 'shop', decider_ids: ['ann'] };
    expect(rejected(aProposal(), 'Why.')).toEqual({ type: 'proposal.rejected', ...recorded, data });
    expect(approved(aProposal(), 'art_3', 'Why.')).toEqual({
      type: 'proposal.approved',
      ...recorded,
      data: { ...data, result_id: 'art_3' },
    });
  });
});

it('lets only the proposer withdraw, and only before a decision', () => {
  expect(withdraw(cy, aProposal())).toMatchObject([{ type: 'proposal.withdrawn', subject: 'prp_1' }]);
  expect(withdraw(cy, aProposal({ status: 'withdrawn' }))).toEqual([]);
  expect(() => withdraw(anActor(), aProposal())).toThrow(refused('forbidden'));
  expect(() => withdraw(cy, aProposal({ status: 'rejected' }))).toThrow(refused('conflict'));
});
