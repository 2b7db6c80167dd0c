import { aRoom, described, heard, holding, roster, second } from '../../../../../test/channels/facts.js';
import { latestEdit, record, wasKeptOutInError } from './decisions.js';
import { KIND } from './heard.js';
import { Room } from './room.js';

const arriving = (event) => ({ heard: event, text: { content: 'x', tags: [], sig: '' }, attribution: {} });
const post = heard('post');
const edit = (id, facts = {}) => heard(id, { kind: KIND.edit, target_ids: ['post'], ...facts });
const deletion = (facts = {}) => heard('deletion', { kind: KIND.delete, target_ids: ['post'], ...facts });

/** Ann's key is hers until second 100, nobody's until second 200, and then Eve's. */
const changingHands = [holding('ann', 'ann', 0, 100), holding('eve', 'ann', 200)];

function recorded(fresh, stored, { bindings = [], now = 50 } = {}) {
  const roomOf = () => aRoom(roster(1, ['mod'], KIND.moderators));
  return record(fresh.map(arriving), stored, { roomOf, bindings, now: second(now) });
}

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

it('keeps out the text of a direct kind, and of an event in no channel', () => {
  const events = recorded([post, heard('a', { kind: 4 }), heard('b', { channel_id: undefined })], []);
  expect(events.map(({ data, text }) => data.withheld ?? text.content)).toEqual([
    'x',
    'direct',
    'no_channel',
  ]);
});

it('takes text as kept out in error only once the relay calls the room a channel', () => {
  const keptOut = heard('a', { withheld: 'direct' });
  const channel = () => aRoom(described('relay'));
  expect(wasKeptOutInError(keptOut, channel)).toBe(true);
  expect(wasKeptOutInError(keptOut, () => aRoom())).toBe(false);
  expect(wasKeptOutInError({ ...keptOut, kind: 4 }, channel)).toBe(false);
});

describe('a deletion', () => {
  const removed = (...args) =>
    recorded(...args)
      .filter(({ data }) => data.withheld === 'deleted')
      .map(({ subject }) => subject);

  it.each([
    ['the signer', {}, ['post']],
    ['the signer on another relay', { relay: 'wss://other' }, []],
    ['a stranger', { pubkey: 'eve' }, []],
    ['a moderator', { pubkey: 'mod', kind: KIND.moderatorDelete }, ['post']],
    ['a stranger who poses as a moderator', { pubkey: 'eve', kind: KIND.moderatorDelete }, []],
    ['a moderator in another channel', { pubkey: 'mod', kind: KIND.moderatorDelete, channel_id: 'd' }, []],
  ])('by %s does the same in either order of arrival', (_, facts, expected) => {
    expect(removed([deletion(facts)], [post])).toEqual(expected);
    expect(removed([post], [deletion(facts)])).toEqual(expected);
  });

  it('takes the edits of its target with it', () => {
    expect(removed([deletion()], [post, edit('edit')])).toEqual(['post', 'edit']);
  });

  it("counts only if the key is the author's both when it is signed and when it arrives", () => {
    const at = (created_at, now) =>
      removed([deletion({ created_at })], [post], { bindings: changingHands, now });
    expect([at(50, 60), at(50, 150), at(150, 160), at(250, 260)]).toEqual([['post'], [], [], []]);
  });
});

describe('the edit that is shown', () => {
  const shown = (edits, bindings = []) => latestEdit(post, edits, bindings)?.id;

  it('is the latest, and of two in one second the one with the lower id', () => {
    expect(shown([edit('a'), edit('c', { created_at: 2 }), edit('b', { created_at: 2 })])).toBe('b');
  });

  it.each([{ pubkey: 'eve' }, { channel_id: 'd' }, { withheld: 'deleted' }, { target_ids: ['other'] }])(
    'is not one with %j',
    (facts) => expect(shown([edit('a'), edit('b', { created_at: 2, ...facts })])).toBe('a'),
  );

  it('was signed before the key left the author', () => {
    const edits = [50, 150, 250].map((created_at) => edit(`at ${created_at}`, { created_at }));
    expect(shown(edits, changingHands)).toBe('at 50');
  });
});
