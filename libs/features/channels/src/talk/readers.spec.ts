import { aRoom, heard, holding, roster, second } from '../../../../../test/channels/facts.js';
import { readableIn } from './readers.js';

const room = aRoom(roster(1, ['cy']));
const post = heard('post', { keys: ['bob'], created_at: 10, project_id: 'shop' });
const reads = (binding, pins?, event = post) =>
  readableIn(room, { bindings: [binding], pins, now: second(100) })(event);

it.each(['ann', 'bob', 'cy'])(
  'lets %s, its signer, mentioned or a member, read with a proven key',
  (name) => {
    expect(reads(holding(name, name))).toBe(true);
    expect(reads({ ...holding(name, name), proven: false })).toBe(false);
  },
);

it('lets nobody else read', () => {
  expect(reads(holding('eve', 'eve'))).toBe(false);
});

it("goes by who held the signer's key then, and by who holds a member's key now", () => {
  expect([reads(holding('ann', 'ann', 0, 50)), reads(holding('eve', 'ann', 50))]).toEqual([true, false]);
  expect([reads(holding('cy', 'cy', 0, 50)), reads(holding('eve', 'cy', 50))]).toEqual([false, true]);
});

it("shows a pinned token only its projects' talk", () => {
  const ann = holding('ann', 'ann');
  expect(reads(ann, ['shop'])).toBe(true);
  expect(reads(ann, ['other'])).toBe(false);
  expect(reads(ann, ['shop'], { ...post, project_id: undefined })).toBe(false);
});
