import {
  aGrant,
  aMemory,
  anActor,
  aPrincipal,
  JULY,
  JUNE,
  MAY,
  pinnedTo,
  refused,
} from '../../../../test/support/facts.js';
import { carryBack, carryForward, revoke, share } from './decisions.js';

const lent = { memory_id: 'mem_1' };

describe('sharing', () => {
  const bob = aPrincipal({ id: 'bob' });
  const grant = (terms, facts = {}, actor = anActor()) =>
    share(actor, terms, { grantee: bob, memory: aMemory(), earlier: [], ...facts }, JUNE);

  it('grants a current memory on the terms that are asked', () => {
    const terms = { ...lent, bound_context_id: 'c', expires_at: JULY };
    expect(grant(terms)).toMatchObject({
      type: 'grant.created',
      owner: 'ann',
      data: { grantee_id: 'bob', origin: 'share', ...terms },
    });
  });

  it.each([
    ['to oneself', {}, { grantee: aPrincipal() }, 'invalid_argument', 'your own'],
    ['to one who is not marked', {}, { grantee: { ...bob, grantee: false } }, 'grantee_not_eligible', 'bob'],
    ['to one who is disabled', {}, { grantee: { ...bob, stopped: true } }, 'grantee_not_eligible', 'bob'],
    ['of a task note', {}, { memory: aMemory({ scope: 'task' }) }, 'invalid_argument', 'rescope_memory'],
    ['of an earlier version', {}, { memory: aMemory({ status: 'superseded' }) }, 'conflict', 'superseded'],
    ['that has expired', { expires_at: MAY }, {}, 'invalid_argument', 'in the past'],
  ])('is refused for a grant %s', (_, terms, facts, code, words) => {
    expect(() => grant({ ...lent, ...terms }, facts)).toThrow(refused(code, words));
  });

  it('answers with a standing grant that says the same', () => {
    expect(grant(lent, { earlier: [aGrant(lent)] })).toBe('grt_1');
  });

  it.each([{ revoked_at: MAY }, { origin: 'grant_back' }, { bound_context_id: 'c' }])(
    'makes a new grant beside one with %j',
    (facts) => expect(grant(lent, { earlier: [aGrant({ ...lent, ...facts })] }).type).toBe('grant.created'),
  );

  it('lends no more of a context than a pinned token reaches', () => {
    const within = (actor) =>
      grant({ context_id: 'c' }, { memory: undefined }, actor).data.within_project_ids;
    expect([within(pinnedTo('p')), within(anActor())]).toEqual([['p'], undefined]);
  });
});

it('revokes a grant once, and again if only a quarantine had ended it', () => {
  expect(revoke(aGrant())).toMatchObject([{ type: 'grant.revoked', subject: 'grt_1', owner: 'ann' }]);
  expect(revoke(aGrant({ revoked_at: JULY }))).toEqual([]);
  expect(revoke(aGrant({ revoked_at: JULY, quarantined: true }))).toHaveLength(1);
});

describe('a revision', () => {
  const quiet = anActor({ token: { canShare: false } });
  const carry = (actor, asked?, facts = {}) =>
    carryForward(actor, [aGrant({ ...lent, ...facts })], 'mem_2', asked);

  it('takes a grant along, unless it is told not to or the grant is a grant-back', () => {
    expect(carry(anActor())).toMatchObject([
      { type: 'grant.carried', data: { memory_id: 'mem_2', was: 'mem_1' } },
    ]);
    expect(carry(anActor(), false)).toEqual([]);
    expect(carry(anActor(), true, { origin: 'grant_back' })).toEqual([]);
  });

  it('leaves the grant behind if its token cannot share, and is refused if it insists', () => {
    expect(carry(quiet)).toEqual([]);
    expect(() => carry(quiet, true)).toThrow(refused('forbidden'));
  });
});

it('takes a grant back only to a version that it has covered', () => {
  const grants = [aGrant({ memory_id: 'mem_3', earlier_memory_ids: ['mem_2'] })];
  expect(carryBack(grants, 'mem_2')).toMatchObject([{ data: { memory_id: 'mem_2', was: 'mem_3' } }]);
  expect(carryBack(grants, 'mem_1')).toEqual([]);
});
