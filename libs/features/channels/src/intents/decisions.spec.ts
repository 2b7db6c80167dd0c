import { heard, here, second } from '../../../../../test/channels/facts.js';
import { refused } from '../../../../../test/support/facts.js';
import { cancel, completes, eventToSign, intend, statusOf } from './decisions.js';
import { KIND } from '../talk/heard.js';

const day = (days) => second(days * 86_400);
const [start, end] = [day(0), day(1)];
const terms = { ...here, kind: 'create_channel' };
const intent = {
  ...terms,
  id: 'int_1',
  name: 'n',
  actor_id: 'u',
  status: 'pending',
  recorded_at: start,
  expires_at: end,
};

describe('making an intent', () => {
  const make = (asked = {}, actor = {}) =>
    intend(
      { id: 'u', hasKey: true, pendingCount: 99, ...actor },
      { ...terms, ...asked },
      { name: 'n' },
      start,
    );

  it('gives it a day, or up to a week', () => {
    expect(make()).toMatchObject({ type: 'intent.created', owner: 'u', data: { expires_at: end } });
    expect(make({ expires_at: day(7) }).data.expires_at).toBe(day(7));
    for (const expires_at of [start, day(7.5)])
      expect(() => make({ expires_at })).toThrow(refused('invalid_argument', '7 days'));
  });

  it('needs a key to sign with, and one for whoever is enrolled', () => {
    expect(make({ kind: 'add_member', member_key: 'bob' }).data.member_key).toBe('bob');
    expect(() => make({ kind: 'add_member' })).toThrow(refused('conflict', 'to enrol'));
    expect(() => make({}, { hasKey: false })).toThrow(refused('conflict', 'to sign'));
  });

  it('stops at 100 that are pending', () => {
    expect(() => make({}, { pendingCount: 100 })).toThrow(refused('conflict', '100 pending'));
  });
});

it('cancels an intent that is pending, and refuses once it is completed', () => {
  expect(cancel(intent, start)).toMatchObject([{ type: 'intent.cancelled', subject: 'int_1' }]);
  expect(cancel(intent, end)).toEqual([]);
  expect(() => cancel({ ...intent, status: 'completed' }, start)).toThrow(refused('conflict'));
});

describe('completing an intent', () => {
  const signed = ({ event = {}, tags = [], user_id = 'u' } = {}) => ({
    heard: heard('e', { kind: KIND.createChannel, ...event }),
    text: { tags: [...eventToSign(intent).tags, ...tags] },
    attribution: { user_id },
  });

  it('works until it expires or is cancelled, and only under a key that is still bound', () => {
    expect(completes(signed(), intent, ['ann'], start)).toBe(true);
    expect(completes(signed(), intent, [], start)).toBe(false);
    expect([completes(signed(), intent, ['ann'], end), statusOf(intent, end)]).toEqual([false, 'expired']);
    expect(completes(signed(), { ...intent, status: 'cancelled' }, ['ann'], start)).toBe(false);
  });

  it.each([
    ["with a client's own tag", { tags: [['client', 'x']] }, true],
    ['with a tag that changes what was asked', { tags: [['visibility', 'open']] }, false],
    ['dated 15 minutes before it', { event: { created_at: -900 } }, true],
    ['dated earlier still', { event: { created_at: -901 } }, false],
    ["of somebody else's", { user_id: 'bob' }, false],
    ['of another kind', { event: { kind: KIND.addMember } }, false],
    ['on another relay', { event: { relay: 'wss://other' } }, false],
  ])('judges an event %s', (_, difference, counts) => {
    expect(completes(signed(difference), intent, ['ann'], start)).toBe(counts);
  });
});
