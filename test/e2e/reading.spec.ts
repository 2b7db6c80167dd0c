import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../support/person.js';
import { useServer } from '../support/server.js';

const shared = useServer();

async function personWith(...contents) {
  const person = await shared.server.user();
  await person.call('remember_batch', { memories: contents.map((content) => ({ content })) });
  return person;
}

describe('recall', () => {
  const TEAM = [
    'Checkout is maintained by Mira Okafor.',
    'Mira Okafor works from Lisbon.',
    'Billing is written in Go.',
    'The office plants are watered on Mondays.',
  ];

  it('follows an entity to a memory that shares no word with the question', async () => {
    const person = await personWith(...TEAM);
    expect(await person.recall('Who maintains Checkout?')).toEqual([TEAM[0], TEAM[1]]);
  });

  it('takes entity ids from one answer as the next question', async () => {
    const person = await personWith(...TEAM);
    const [found] = (await person.call('recall', { query: 'Lisbon' })).memories;
    const mira = found.entity_ids[found.entities.indexOf('Mira Okafor')];

    expect((await person.recall(undefined, { entity_ids: [mira] })).sort()).toEqual([TEAM[0], TEAM[1]]);
    expect(await (await shared.server.user()).recall(undefined, { entity_ids: [mira] })).toEqual([]);
    expect(await codeOf(person.recall(undefined))).toBe('invalid_argument');
  });

  it('gives nothing when nothing matches, and writes nothing to the ledger', async () => {
    const person = await personWith(...TEAM);
    const { revision } = await shared.server.admin.call('get_status');
    expect(await person.recall('How long should I proof Sourdough?')).toEqual([]);
    expect((await shared.server.admin.call('get_status')).revision).toBe(revision);
  });

  it.each([
    ['周五发布支付服务', '支付'],
    ['Nguyễn approves releases.', 'Nguyễn'.normalize('NFD')],
    ['Nguyễn approves releases.', 'nguyen'],
    ["O'Neil wrote the C++ parser.", `O'Neil's "C++ AND (`],
  ])('finds %s by %s', async (stored, asked) => {
    expect(await (await personWith(stored, ...TEAM)).recall(asked)).toEqual([stored]);
  });

  it('bounds a huge limit, and refuses a huge query', async () => {
    const person = await personWith(
      ...Array.from({ length: 150 }, (_, index) => `Widget number ${index} is blue.`),
    );
    const answer = await person.call('recall', { query: 'widget', limit: 100000 });
    expect([answer.memories.length, answer.truncated]).toEqual([100, true]);
    expect(await person.recall('widget')).toHaveLength(8);
    expect(await codeOf(person.recall('x'.repeat(8193)))).toBe('too_large');
  });

  it('stops giving a memory when its validity ends', async () => {
    const person = await shared.server.user();
    const endsAt = Date.now() + 2500;
    await person.remember('The freeze is on.', {
      valid_from: '2020-01-01',
      valid_to: new Date(endsAt).toISOString(),
    });
    await person.remember('The freeze is over.', { valid_from: new Date(endsAt).toISOString() });
    await person.recall('freeze');
    await sleep(endsAt - Date.now() + 10);
    expect(await person.recall('freeze')).toEqual(['The freeze is over.']);
  });
});

describe('listing', () => {
  async function pageThrough(person, sort) {
    const contents = [];
    for (let cursor; cursor !== null;) {
      const page = await person.call('list_memories', { sort, limit: 2, cursor });
      contents.push(...page.memories.map(({ content }) => content));
      cursor = page.next_cursor;
    }
    return contents;
  }

  it('pages in each order, counting only recalls that reinforce', async () => {
    const person = await shared.server.user();
    const importances = { apple: 0.9, banana: 0.1, cherry: 0.9, damson: 0.3, elder: 0.1 };
    for (const [content, importance] of Object.entries(importances))
      await person.remember(content, { importance });
    for (const query of ['banana', 'banana', 'cherry']) await person.call('recall', { query });
    for (const query of ['apple', 'apple', 'apple']) await person.call('recall', { query, reinforce: false });

    expect(await pageThrough(person, 'recency')).toEqual(['elder', 'damson', 'cherry', 'banana', 'apple']);
    expect(await pageThrough(person, 'importance')).toEqual(['cherry', 'apple', 'damson', 'elder', 'banana']);
    expect(await pageThrough(person, 'recall_count')).toEqual([
      'banana',
      'cherry',
      'elder',
      'damson',
      'apple',
    ]);
  });

  it('refuses a cursor from elsewhere', async () => {
    const person = await personWith('One.', 'Two.');
    const { next_cursor: cursor } = await person.call('list_memories', { limit: 1 });
    expect(await person.list({ cursor })).toEqual(['One.']);
    expect(await codeOf(person.list({ cursor, sort: 'importance' }))).toBe('invalid_argument');
    expect(await codeOf(person.list({ cursor: 'junk' }))).toBe('invalid_argument');
    expect(await codeOf(person.call('list_projects', { cursor }))).toBe('invalid_argument');
  });

  it('pages projects in the order of creation', async () => {
    const person = await shared.server.user();
    for (const name of ['c', 'a', 'b']) await person.project(name);
    const first = await person.call('list_projects', { limit: 2 });
    const second = await person.call('list_projects', { limit: 2, cursor: first.next_cursor });
    expect([...first.projects, ...second.projects].map(({ name }) => name)).toEqual(['c', 'a', 'b']);
    expect(second.next_cursor).toBeNull();
  });
});
