import { idsOf } from '#kernel';
import { featuresOf } from '#memory';
import { erase, judgeOtherVersions } from './decision.js';
import { indexedMarksOf, Telltales } from './telltales.js';

const aMemory = (content, more = {}) => ({
  id: content,
  status: 'current' as const,
  content,
  features: featuresOf({ content }),
  ...more,
});
const heldBy = (...contents) =>
  new Set(contents.flatMap((content) => indexedMarksOf(featuresOf({ content }))));
const telltalesOf = (content, ...remaining) => new Telltales([aMemory(content)], heldBy(...remaining));

describe("a copy's other version", () => {
  function fateOf(secret, version) {
    const { going, doubtful } = judgeOtherVersions([version], [aMemory(secret)], heldBy('The door is red.'));
    return going.length > 0 ? 'goes' : doubtful.length > 0 ? 'reported' : 'stays';
  }

  it.each([
    ['The door opens to Vexmoor.', 'Vexmoor, twice.', 'reported'],
    ['The door opens to Vexmoor.', 'Bo says the door opens to Vexmoor now.', 'goes'],
    ['Ines lives at Rua Alta in Porto', 'Ines asked us to contact her only by email', 'reported'],
    ['The door opens to Vexmoor.', 'The door was sold.', 'stays'],
    ['Importer password: Fake7Qw81zLp', 'Use Fake7Qw81zLp until May.', 'goes'],
    ['Importer password: Fake7Qw81zLp', 'The importer password is in the vault.', 'reported'],
    ['Importer password: Fake7Qw81zLp', 'Deploys are on Thursdays.', 'stays'],
  ])('of %j that says %j %s', (secret, content, fate) => expect(fateOf(secret, aMemory(content))).toBe(fate));

  it('goes if its title, its source or a reason holds the secret', () => {
    const secret = 'Importer password: Fake7Qw81zLp';
    expect(fateOf(secret, aMemory('See the vault.', { reasons: ['It was Fake7Qw81zLp.'] }))).toBe('goes');
    expect(fateOf(secret, aMemory('See the vault.', { title: 'Fake7Qw81zLp' }))).toBe('goes');
    expect(fateOf(secret, aMemory('See the vault.', { source_agent: 'Fake7Qw81zLp' }))).toBe('goes');
  });
});

describe('a recap item in other words', () => {
  const item = (content, more = {}) => ({
    id: content,
    content,
    author_id: 'me',
    receiver_id: 'me',
    status: 'pending',
    ...more,
  });
  function outcome(content, items, ...remaining) {
    const rest = { merges: [], remarks: [], proposalIds: [], holders: [] };
    const findings = {
      memories: [aMemory(content)],
      telltales: telltalesOf(content, ...remaining),
      items,
      ...rest,
    };
    return erase({ id: 'me' } as never, findings).result;
  }

  it('goes unless it has become a memory', () => {
    const items = [
      item('Try Fake7Qw81zLp.'),
      item('Mine is Fake7Qw81zLp.', { status: 'accepted', memory_id: 'kept' }),
      item('Yours is Fake7Qw81zLp.', { status: 'accepted', receiver_id: 'peer', memory_id: 'theirs' }),
      item('Change the password.'),
    ];
    expect(outcome('password: Fake7Qw81zLp', items)).toMatchObject({
      recap_item_ids: ['Try Fake7Qw81zLp.'],
      copies: [{ user_id: 'peer', memory_id: 'theirs' }],
    });
  });

  it('stays if it only shares a short text that other memories use too', () => {
    const items = [item('We removed the cache.')];
    expect(outcome('Removed', items, 'The queue was removed.').recap_item_ids).toEqual([]);
    expect(outcome('Removed', items).recap_item_ids).toEqual(idsOf(items));
  });
});

it('withdraws a pending item before it erases its text, and erases no memory twice', () => {
  const memories = [aMemory('Vexmoor'), aMemory('gone', { status: 'erased' })];
  const items = [{ id: 'item', content: 'Ask Bo.', status: 'pending', evidence: ['Vexmoor'] }];
  const rest = { merges: [], remarks: [], proposalIds: [], holders: [] };
  const { events } = erase({ id: 'me' }, { memories, items, telltales: telltalesOf('Vexmoor'), ...rest });
  expect(events.map(({ subject }) => subject)).toEqual(['item', 'Vexmoor', 'item']);
  expect(events[0].type).toBe('recap.item_withdrawn');
});
