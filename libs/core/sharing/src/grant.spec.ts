import { aGrant, aMemory, anActor, DECEMBER, JULY, MAY, SEPTEMBER } from '../../../../test/support/facts.js';
import { heldAt, isVisibleTo, statusOf, whyNotLive } from './grant.js';

it.each([
  [{ expires_at: SEPTEMBER }, 'live', undefined],
  [{ expires_at: JULY }, 'expired', 'expired'],
  [{ sharing_on: false }, 'suspended', 'sharing_off'],
  [{ grantor_stopped: true }, 'suspended', 'owner_disabled'],
  [{ grantee_marked: false }, 'suspended', 'grantee_not_marked'],
  [{ grantee_marked: false, origin: 'grant_back' }, 'live', undefined],
])('takes a grant with %j for %s in July', (facts, status, reason) => {
  expect([statusOf(aGrant(facts), JULY), whyNotLive(aGrant(facts), JULY)]).toEqual([status, reason]);
});

it('takes a revoked grant for revoked, even by a clock that is behind', () => {
  expect(statusOf(aGrant({ revoked_at: SEPTEMBER }), JULY)).toBe('revoked');
});

it.each([
  ['before it was made', {}, MAY, DECEMBER, false],
  ['before it was known', {}, JULY, MAY, false],
  ['before its revocation', { revoked_at: SEPTEMBER }, JULY, DECEMBER, true],
  ['from its revocation', { revoked_at: SEPTEMBER }, SEPTEMBER, DECEMBER, false],
  ['while its revocation was not known', { revoked_at: SEPTEMBER }, DECEMBER, JULY, true],
  ['from its expiry', { expires_at: SEPTEMBER }, SEPTEMBER, JULY, false],
  ['during a quarantine', { lapses: [{ from: JULY, to: SEPTEMBER }] }, JULY, DECEMBER, false],
  ['after a quarantine was undone', { lapses: [{ from: JULY, to: SEPTEMBER }] }, SEPTEMBER, DECEMBER, true],
])('says whether a grant held %s', (_, facts, validAt, knownAt, held) => {
  expect(heldAt(aGrant(facts), validAt, knownAt)).toBe(held);
});

describe('the record of a grant', () => {
  const pinned = (id, project) => anActor({ id, token: { projectIds: [project] } });

  it('is shown to its two parties alone', () => {
    const shown = ['ann', 'bob', 'cy'].map((id) => isVisibleTo(anActor({ id }), aGrant()));
    expect(shown).toEqual([true, true, false]);
  });

  it.each([{ project_id: 'p' }, { bound_project_id: 'p' }])('with %j stays within pins', (terms) => {
    const shown = ['p', 'q'].map((project) => isVisibleTo(pinned('bob', project), aGrant(terms)));
    expect(shown).toEqual([true, false]);
  });

  it('follows a memory that has moved for its grantor, and does not tell the grantee of the move', () => {
    const shown = (id) =>
      ['old', 'new'].map((project) =>
        isVisibleTo(
          pinned(id, project),
          aGrant({ memory_project_id: 'old' }),
          aMemory({ project_id: 'new' }),
        ),
      );
    expect(shown('ann')).toEqual([false, true]);
    expect(shown('bob')).toEqual([true, false]);
  });
});
