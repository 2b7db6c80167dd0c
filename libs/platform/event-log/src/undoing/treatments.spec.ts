import { Ledger } from '../../../../../test/support/undoing.js';
import { defineReason, detailOf, REASON_NAMES } from './reasons.js';
import { Treatments } from './treatments.js';

it('stops at a type that it has no treatment for', () => {
  const ledger = new Ledger({});
  ledger.add('bad', { type: 'comet.sighted', subject: 'a' });
  expect(() => ledger.quarantine('bad')).toThrow('no treatment for comet.sighted');
});

it('refuses a type that two projections own', () => {
  const owner = { undo: { 'comet.sighted': 'record' } };
  expect(() => new Treatments([owner, owner])).toThrow('Two projections own comet.sighted');
});

it("lists a feature's new reason after the published ones, and refuses its name a second time", () => {
  const reason = defineReason('has_passed', 'The comet has passed.');
  expect(REASON_NAMES.slice(-2)).toEqual(['no_effect', 'has_passed']);
  expect(detailOf(reason)).toBe('The comet has passed.');
  expect(() => defineReason('has_passed', 'Again.')).toThrow('defined twice');
});
