import { Ledger } from '../../../../test/support/undoing.js';
import { identityProjection } from './projection.js';

const roles = (subject, was, now) => ({
  type: 'principal.changed',
  subject,
  data: { roles: now, was: { roles: was } },
});

it('takes back the role that was given, and does not return the one that was taken', () => {
  const ledger = new Ledger(identityProjection, new Map());
  ledger.add('bad', roles('p', ['auditor'], ['admin']));
  expect(ledger.quarantine('bad')).toMatchObject({
    events: [{ data: { roles: [] } }],
    kept: ['would_widen'],
  });
});

it("never demotes the caller, and changes a person's account only for an administrator", () => {
  const ledger = new Ledger(identityProjection, new Map());
  ledger.add('bad', roles('lead', [], ['admin']), roles('p', [], ['admin']));
  ledger.actor.roles = [];
  expect(ledger.quarantine('bad')).toMatchObject({
    events: [],
    kept: ['own_account', 'needs_administrator'],
  });
  ledger.actor.roles = ['admin'];
  expect(ledger.quarantine('bad')).toMatchObject({ events: [{ subject: 'p' }], kept: ['own_account'] });
});

it('does not widen, when undone, what a later quarantine has narrowed', () => {
  const ledger = new Ledger(identityProjection, new Map());
  ledger.add('a', roles('p', [], ['auditor']));
  ledger.add('b', roles('p', ['auditor'], ['admin', 'auditor']));
  const first = ledger.quarantine('b');
  const second = ledger.quarantine('a');
  expect(ledger.undo(first)).toEqual({ events: [], kept: ['later_work'] });
  expect(ledger.undo(second).events).toMatchObject([{ data: { roles: ['auditor'] } }]);
});
