import { aRoom, described, here, roster } from '../../../../../test/channels/facts.js';
import { aProject, refused } from '../../../../../test/support/facts.js';
import {
  bind,
  demandMayBind,
  nearestLinks,
  projectOfTalk,
  switchInheritance,
  unbind,
  withSharing,
} from './decisions.js';

const shop = aProject({ id: 'shop' });
const aLink = (facts = {}) => ({ id: 'chn_1', ...here, project_id: 'shop', bound_by: 'ann', ...facts });

describe('who may bind', () => {
  const binding =
    (room, key, links = []) =>
    () =>
      demandMayBind(shop, here, links, room, [key]);
  const members = roster(1, ['ann']);

  it('is anybody until there is a roster, and then a member or a project that has the link', () => {
    expect(binding(aRoom(), 'eve')).not.toThrow();
    expect(binding(aRoom(members), 'ann')).not.toThrow();
    expect(binding(aRoom(members), 'eve', [aLink()])).not.toThrow();
    expect(binding(aRoom(members), 'eve', [aLink({ project_id: 'parent' })])).toThrow(refused('forbidden'));
  });

  it('is nobody for a direct message, which only its members are told', () => {
    const direct = aRoom(members, described('relay', true));
    expect(binding(direct, 'ann')).toThrow(refused('conflict', 'direct message'));
    expect(binding(direct, 'eve')).toThrow(refused('forbidden', 'Only a member'));
  });
});

describe('binding', () => {
  it('makes a link once, and after that only notes a name', () => {
    const named = { ...here, name: 'work' };
    const text = { name: 'work' };
    expect(bind('ann', shop, named, [])).toMatchObject([
      { type: 'channel.bound', data: { project_id: 'shop', ...here }, text },
    ]);
    expect(bind('bob', shop, here, [aLink()])).toEqual([]);
    expect(bind('bob', shop, named, [aLink()])).toMatchObject([
      { type: 'channel.noted', subject: 'chn_1', text },
    ]);
  });

  it('hands a pending link to another lead, under the same name', () => {
    const pending = [aLink({ missing: 'membership', name: 'work' })];
    expect(bind('ann', shop, here, pending)).toEqual([]);
    expect(bind('bob', shop, here, pending)).toMatchObject([
      { type: 'channel.unbound', subject: 'chn_1' },
      { type: 'channel.bound', text: { name: 'work' } },
    ]);
  });

  it('stops at 100 channels', () => {
    const links = (length) => Array.from({ length }, (_, at) => aLink({ channel_id: `${at}` }));
    expect(bind('ann', shop, here, links(99))).toHaveLength(1);
    expect(() => bind('ann', shop, here, links(100))).toThrow(refused('conflict', '100 channels'));
  });
});

describe('unbinding', () => {
  it("ends the project's own link, and none that it inherits or lacks", () => {
    const among = (links) => unbind(shop, 'c', undefined, links);
    expect(among([aLink()])).toMatchObject({ type: 'channel.unbound', subject: 'chn_1' });
    expect(() => among([aLink({ project_id: 'parent' })])).toThrow(refused('conflict', 'inherited'));
    expect(() => among([])).toThrow(refused('not_found'));
  });

  it('needs the relay when two have a channel of that id', () => {
    const links = [aLink(), aLink({ id: 'chn_2', relay: 'wss://other' })];
    expect(unbind(shop, 'c', 'wss://other', links).subject).toBe('chn_2');
    expect(() => unbind(shop, 'c', undefined, links)).toThrow(refused('invalid_argument', 'Give relay'));
  });
});

it('lets only the owner of a sub-project switch inheritance', () => {
  const sub = { ...shop, parent_id: 'parent' };
  expect(switchInheritance('ann', sub, true, false)).toMatchObject([{ data: { on: true } }]);
  expect(switchInheritance('ann', sub, true, true)).toEqual([]);
  expect(() => switchInheritance('bob', sub, true, false)).toThrow(refused('forbidden'));
  expect(() => switchInheritance('ann', shop, true, false)).toThrow(refused('conflict', 'no parent'));
});

it("lets a parent's link serve a sub-project whose own is pending, and passes on none that is", () => {
  const link = (id, project_id, channel_id, missing?) => ({ ...here, id, project_id, channel_id, missing });
  const line = [
    link('own', 'sub', 'a', 'membership'),
    link('inherited', 'parent', 'a'),
    link('pending', 'parent', 'b', 'membership'),
    link('shadowed', 'root', 'a'),
  ];
  expect(nearestLinks('sub', line).map(({ id }) => id)).toEqual(['own', 'inherited']);
});

it("calls a room shared only when two projects' links to it are in effect", () => {
  const shared = (facts) =>
    withSharing([aLink(), aLink({ project_id: 'other', ...facts })]).map((link) => link.shared);
  expect(shared({})).toEqual([true, true]);
  for (const facts of [{ missing: 'membership' }, { isDirect: true }, { channel_id: 'd' }])
    expect(shared(facts)).toEqual([false, false]);
});

it('gives talk to the project that its speaker declared, or else to the only one that is bound', () => {
  expect(projectOfTalk(['shop'])).toBe('shop');
  expect(projectOfTalk(['shop'], 'sub')).toBe('sub');
  expect(projectOfTalk(['shop', 'other'])).toBeUndefined();
});
