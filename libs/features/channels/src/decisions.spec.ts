import { completes, eventToSign, statusOf } from './intents/decisions.js';
import { nearestLinks } from './links/decisions.js';
import { whatToForward } from './links/standing.js';
import { destinationOf } from './outbox/decisions.js';
import { record } from './talk/decisions.js';
import { Room } from './talk/room.js';
import { inThreadOrder } from './talk/threads.js';

const here = { relay: 'wss://r', channel_id: 'c' };
const heard = (id, facts = {}) => ({
  id,
  ...here,
  kind: 9,
  pubkey: 'ann',
  created_at: 1,
  keys: [],
  target_ids: [],
  ...facts,
});
const roster = (created_at, keys) => heard('r', { kind: 39002, pubkey: 'relay', created_at, keys });

it('orders threads by their links, through cycles, missing parents and any depth', () => {
  const order = (links, top?) =>
    inThreadOrder(
      links.map(([id, reply_to]) => heard(id, { reply_to })),
      top,
    )
      .map(({ id }) => id)
      .join('');
  expect(order(['DC', 'A', 'BA', 'CB'])).toBe('ABCD');
  expect(order(['DC', 'A', 'BA', 'CB', 'E'], 'B')).toBe('BCD');
  expect(order(['XY', 'YX', 'DC', 'CB'])).toBe('CDXY');
  expect(order(Array.from({ length: 20_000 }, (_, at) => [`${at}`, `${at + 1}`]))).toMatch(/^1999919998/);
});

it("believes a roster only under the relay's key, and denies when one second says both", () => {
  const isIn = (states, key?) => new Room(states, key).hasMember('bob');
  expect(isIn([roster(2, ['bob']), roster(1, [])], 'relay')).toBe(true);
  expect(isIn([roster(2, ['bob'])])).toBe(false);
  expect(isIn([roster(2, ['bob']), roster(2, [])], 'relay')).toBe(false);
});

const described = (pubkey, says_direct?) => heard('m', { kind: 39000, pubkey, says_direct });

it("keeps text out, and destroys it, only on the relay's word", () => {
  const fresh = [{ heard: heard('new'), text: { content: 'x', tags: [], sig: '' }, attribution: {} }];
  const outcome = (key?) =>
    record(fresh, [heard('old')], {
      roomOf: () => new Room([described('relay', true)], key),
      bindings: [],
    }).map(({ type, text }) => [type, Boolean(text)]);
  expect(outcome('another')).toEqual([['talk.recorded', true]]);
  expect(outcome()).toEqual([['talk.recorded', true]]);
  expect(outcome('relay')).toEqual([
    ['talk.recorded', false],
    ['talk.removed', false],
    ['text.erased', false],
  ]);
});

it('asks for talk only of a bound room that the relay calls a channel', () => {
  const asked = (states, isBound, hasIntent = false) =>
    whatToForward(new Room(states, 'relay'), { isBound, hasIntent });
  expect(asked([described('relay')], true, true)).toBe('talk');
  expect(asked([described('relay')], false, true)).toBe('intents');
  for (const states of [[], [described('eve')], [described('relay'), described('relay', true)]])
    expect(asked(states, true)).toBe('state');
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

it('announces in an older channel that is in effect, an unshared one first, and mentions no outsider', () => {
  const links = [
    { id: 'pending', since_revision: 0, shared: false, missing: 'membership' },
    { id: 'shared', since_revision: 1, shared: true },
    { id: 'own', since_revision: 5, shared: false },
  ];
  const where = (revision, member) =>
    destinationOf({ revision }, ['bob'], links, () => new Room([roster(1, [member])], 'relay'))?.link.id;
  expect([where(9, 'bob'), where(3, 'bob'), where(9, 'ann')]).toEqual(['own', 'shared', undefined]);
});

it('completes an intent until it expires, and only under a key that is still bound', () => {
  const [start, end] = ['1970-01-01T00:00:00.000Z', '1970-01-02T00:00:00.000Z'];
  const intent = {
    ...here,
    kind: 'create_channel',
    name: 'n',
    actor_id: 'u',
    status: 'pending',
    recorded_at: start,
    expires_at: end,
  };
  const arrival = {
    heard: heard('e', { kind: 9007 }),
    text: eventToSign(intent),
    attribution: { user_id: 'u' },
  };
  expect(completes(arrival, intent, ['ann'], start)).toBe(true);
  expect(completes(arrival, intent, [], start)).toBe(false);
  expect([completes(arrival, intent, ['ann'], end), statusOf(intent, end)]).toEqual([false, 'expired']);
});
