import { aProposal, aReader } from '../../../../../test/articles/facts.js';
import { sees } from './proposal.js';

it("shows a proposal to the project's leads, and to no other member", () => {
  expect(sees(aReader('ann', { shop: { leads: true } }), aProposal())).toBe(true);
  expect(sees(aReader('bob', { shop: { leads: false } }), aProposal())).toBe(false);
});

it('shows it to its proposer, unless the token is pinned to another project', () => {
  expect(sees(aReader('cy'), aProposal())).toBe(true);
  expect(sees(aReader('cy', {}, { projectIds: ['other'] }), aProposal())).toBe(false);
});
