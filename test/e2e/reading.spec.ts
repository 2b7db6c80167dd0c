import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../support/person.js';
import { useServer } from '../support/server.js';
import { pagesOf } from '../teams/team.js';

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

it('list_entities pages the most mentioned first, and breaks a tie by id', async () => {
  const ann = await shared.server.user();
  await ann.remember('they met', { entities: ['Mira', 'Ines', 'Omar', 'Zorblat'] });
  await ann.remember('it is down', { entities: ['Zorblat'] });

  const pages = await pagesOf(ann, 'list_entities', 'entities');
  const [first, ...tied] = pages.flat();
  expect(pages.map((page) => page.length)).toEqual([2, 2]);
  expect(first).toMatchObject({ name: 'Zorblat', memory_count: 2 });
  expect(tied.map(({ entity_id }) => entity_id)).toEqual(
    [...new Set(tied.map(({ entity_id }) => entity_id))].sort(),
  );
});

describe('entities', () => {
  it('suit engineers: identifiers are found by their words, and near names stay apart', async () => {
    const person = await shared.server.user();
    const notes = [
      'REFRESH_TOKEN_TTL is 30 days.',
      'The parser is in C++.',
      'The plugin is in C#.',
      'The driver is in C.',
      'db-01 is full.',
      'db-02 is idle.',
      'Redis listens on 10.0.0.1:6379.',
    ];
    for (const note of notes) await person.remember(note);
    const queries = ['refresh token ttl', 'C++', 'C#', 'C', 'db-01', 'db-02', '10.0.0.1'];

    for (const [at, query] of queries.entries()) expect((await person.recall(query))[0]).toBe(notes[at]);
    const { entities } = await person.call('list_entities', { query: 'DB-' });
    expect(entities.map(({ name }) => name).sort()).toEqual(['db-01', 'db-02']);
  });

  it('merge for their owner alone, and come apart again', async () => {
    const [person, other] = [await shared.server.user(), await shared.server.user()];
    for (const each of [person, other]) {
      await each.remember('Invoices are sent by Kestrel.');
      await each.remember('We restart Mailhawk every night.');
    }
    const { merge_id } = await person.call('merge_entities', { entity: 'mailhawk', into: 'Kestrel' });

    const { memories } = await person.call('recall', { query: 'Mailhawk' });
    expect(memories.map(({ entities }) => entities.includes('Kestrel'))).toEqual([true, true]);
    expect(await other.recall('Mailhawk')).toHaveLength(1);
    expect(await codeOf(other.call('undo_merge', { merge_id }))).toBe('not_found');
    expect(await codeOf(person.call('merge_entities', { entity: 'Kestrel', into: 'Mailhawk' }))).toBe(
      'conflict',
    );
    expect(await codeOf(person.call('merge_entities', { entity: 'Kestrel', into: 'Nobody' }))).toBe(
      'not_found',
    );

    await person.call('undo_merge', { merge_id });
    expect(await person.recall('Mailhawk')).toEqual(['We restart Mailhawk every night.']);
    expect((await person.call('list_merges')).merges).toMatchObject([{ merge_id, undone: true }]);
  });

  it('keep each merge as it was asked for, so that undoing one leaves the others', async () => {
    const person = await shared.server.user();
    for (const name of ['Kestrel', 'Mailhawk', 'Osprey']) await person.remember(`see ${name}`);
    const { merge_id } = await person.call('merge_entities', { entity: 'Kestrel', into: 'Mailhawk' });
    await person.call('merge_entities', { entity: 'Osprey', into: 'Kestrel' });
    await person.call('undo_merge', { merge_id });
    expect((await person.recall('Osprey')).sort()).toEqual(['see Kestrel', 'see Osprey']);
  });

  it('take an alias that no memory holds', async () => {
    const person = await shared.server.user();
    await person.remember('Invoices are sent by Kestrel.');
    await person.call('merge_entities', { entity: 'Big Bird', into: 'Kestrel' });
    expect(await person.recall('what does big bird do?')).toHaveLength(1);
  });
});

describe('rank', () => {
  it('rises with importance and with use', async () => {
    const person = await shared.server.user();
    await person.remember('backups go to tape', { importance: 0.9 });
    await person.remember('backups go to disk', { importance: 0.1 });
    expect((await person.recall('backups'))[0]).toContain('tape');

    await person.remember('alerts go to pager');
    await person.remember('alerts go to email');
    const [, second] = await person.recall('alerts');
    for (let use = 0; use < 3; use++) await person.call('recall', { query: second, limit: 1 });
    await person.list();
    expect((await person.recall('alerts'))[0]).toBe(second);
  });
});

it('keeps an answer within max_tokens, without cutting a text', async () => {
  const person = await shared.server.user();
  await person.remember(`Deploys: ${'a long story. '.repeat(500)}`, { importance: 1 });
  await person.remember('Deploys happen on Tuesdays.');

  const tight = await person.call('recall', { query: 'deploys', max_tokens: 400 });
  expect(tight).toMatchObject({ memories: [{ content: 'Deploys happen on Tuesdays.' }], truncated: true });
  const ample = await person.call('recall', { query: 'deploys', max_tokens: 4000 });
  expect([ample.memories.length, ample.truncated]).toEqual([2, undefined]);
});

it('explains the seeds and the path to each result, when asked', async () => {
  const person = await shared.server.user();
  const direct = await person.remember('Checkout is maintained by Mira Okafor.');
  const linked = await person.remember('Mira Okafor works from Lisbon.');
  const query = 'Who maintains Checkout?';

  const { seeds, memories } = await person.call('recall', { query, explain: true, reinforce: false });
  expect(seeds).toContainEqual({ memory_id: direct.memory_id, weight: expect.any(Number) });
  expect(memories[0].why.words).toContain('Checkout');
  expect(memories[1].why.path.slice(-3)).toMatchObject([
    { memory_id: direct.memory_id },
    { name: 'Mira Okafor' },
    { memory_id: linked.memory_id },
  ]);
  expect(memories.map(({ why }) => why.through.map(({ name }) => name).sort())).toEqual([
    ['Checkout', 'Mira Okafor'],
    ['Mira Okafor'],
  ]);

  const plain = await person.call('recall', { query });
  expect(plain).not.toHaveProperty('seeds');
  expect(plain.memories).toEqual(memories.map(({ why, ...memory }) => memory));
});
