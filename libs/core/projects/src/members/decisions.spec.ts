import { anActor, aProject, refused } from '../../../../../test/support/facts.js';
import { removeMember, setMember } from './decisions.js';

/** Ann owns the project, Bob and Dee are delegates, and Cy and Cy's agent are plain members. */
const MEMBERS = [
  { user_id: 'bob', can_revise: false, delegate: true },
  { user_id: 'cy', can_revise: true, delegate: false },
  { user_id: 'nova', can_revise: false, delegate: false },
  { user_id: 'dee', can_revise: false, delegate: true },
];

describe('setting a member', () => {
  const set = (id, user_id, rights = {}) =>
    setMember(anActor({ id }), { user_id, ...rights }, aProject(), MEMBERS).map(({ data }) => data);

  it('is for the owner and delegates', () => {
    for (const lead of ['ann', 'bob'])
      expect(set(lead, 'eve')).toEqual([{ user_id: 'eve', can_revise: false, delegate: false }]);
    expect(() => set('cy', 'eve')).toThrow(refused('forbidden', 'owner or a delegate'));
  });

  it('keeps a right that is left out', () => {
    expect(set('ann', 'cy', { delegate: true })).toEqual([
      { user_id: 'cy', can_revise: true, delegate: true, was: { can_revise: true, delegate: false } },
    ]);
    expect(set('ann', 'cy')).toEqual([]);
  });

  it.each([
    ['eve', true],
    ['dee', false],
  ])('leaves it to the owner to make and unmake delegates (%s)', (member, delegate) => {
    expect(set('ann', member, { delegate })).toHaveLength(1);
    expect(() => set('bob', member, { delegate })).toThrow(refused('forbidden', 'delegates'));
  });

  it('is refused for the owner', () => {
    expect(() => set('bob', 'ann')).toThrow(refused('conflict'));
  });
});

describe('removing a member', () => {
  const remove = (id, userId, ...agents) =>
    removeMember(anActor({ id }), userId, [userId, ...agents], aProject(), MEMBERS).map(
      ({ data }) => data.user_id,
    );

  it('is for the owner, delegates and the member, and takes their agents along', () => {
    for (const id of ['ann', 'bob', 'cy']) expect(remove(id, 'cy', 'nova')).toEqual(['cy', 'nova']);
    expect(() => remove('cy', 'bob')).toThrow(refused('forbidden', 'owner or a delegate'));
  });

  it('leaves it to the owner to remove a delegate, who may also leave', () => {
    for (const id of ['ann', 'dee']) expect(remove(id, 'dee')).toEqual(['dee']);
    expect(() => remove('bob', 'dee')).toThrow(refused('forbidden', 'delegates'));
  });

  it('does nothing for a stranger, and is refused for the owner', () => {
    expect(remove('ann', 'eve', 'nova')).toEqual([]);
    expect(() => remove('bob', 'ann')).toThrow(refused('conflict'));
  });
});
