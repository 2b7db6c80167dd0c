import { codeOf, refusal } from '../support/person.js';
import { useServer } from '../support/server.js';

const shared = useServer();

describe('text', () => {
  it.each([
    '  leading, trailing and\ttabs \r\n',
    'Nguye\u0302\u0303n 周五 👩🏽‍💻 \u202eevil \ufeff',
    `'; DROP TABLE memories; -- \\u0000 \\ "quoted" $1 :name <script>`,
    '\ufeffstarts with a byte order mark',
    '{"looks": ["like", "json"]}',
    'é'.repeat(8192),
  ])('comes back exactly as it was sent (%#)', async (content) => {
    const { admin } = shared.server;
    const { memory_id } = await admin.remember(content, { title: '123' });
    expect(await admin.call('get_memory', { memory_id })).toMatchObject({ content, title: '123' });
  });
});

describe('bad input', () => {
  it.each([
    [{ content: 'a\0b' }, 'invalid_argument', /content.*NUL/],
    [{ content: 'a\ud83d' }, 'invalid_argument', /content.*surrogate/],
    [{ context_id: 'a\0' }, 'invalid_argument', /context_id.*NUL/],
    [{ entities: ['\udc00'] }, 'invalid_argument', /entities.*surrogate/],
    [{ content: ' \n' }, 'invalid_argument', /content is blank/],
    [{ content: null }, 'invalid_argument', /content is required/],
    [{ content: 7 }, 'invalid_argument', /content must be a string/],
    [{ content: 'é'.repeat(8193) }, 'too_large', /content.*16384 bytes/],
    [{ ownerscope: 'task' }, 'invalid_argument', /"ownerscope".*owner_scope/],
    [{ owner_scope: 'team' }, 'invalid_argument', /owner_scope must be one of/],
    [{ importance: 5 }, 'invalid_argument', /importance.*0 to 1/],
    [{ entities: '["open' }, 'invalid_argument', /entities must be a list/],
    [{ entities: [['nested']] }, 'invalid_argument', /entities must be a list of strings/],
    [{ valid_from: '2026-02-30' }, 'invalid_argument', /valid_from.*ISO 8601/],
    [{ valid_from: 'yesterday' }, 'invalid_argument', /valid_from.*ISO 8601/],
    [{ valid_from: '2020-02-01', valid_to: '2020-01-01' }, 'invalid_argument', /valid_to must be after/],
  ])('is refused by name and changes nothing (%#)', async (args, code, detail) => {
    const { admin } = shared.server;
    const before = await admin.call('get_status');
    expect(await refusal(admin.remember('Fine.', args))).toEqual({
      code,
      detail: expect.stringMatching(detail),
    });
    expect((await admin.call('get_status')).revision).toBe(before.revision);
  });

  it('does not include null or an empty string for an optional argument', async () => {
    const memory = await shared.server.admin.remember('Blank options.', {
      title: '',
      owner_scope: null,
      valid_to: '',
      entities: '',
      importance: 'null',
    });
    expect(memory).toMatchObject({ scope: 'user', importance: 0.5 });
    expect(memory).not.toHaveProperty('title');
  });
});

describe('validity', () => {
  it.each([
    ['2024-03-01', '2024-03-01T00:00:00.000Z'],
    ['2024-03-01T00:30+09:00', '2024-02-29T15:30:00.000Z'],
    ['2024-03-01T10:00:00.123456', '2024-03-01T10:00:00.123Z'],
    ['0044-03-15', '0044-03-15T00:00:00.000Z'],
  ])('reads %s and answers in UTC', async (valid_from, answered) => {
    expect((await shared.server.admin.remember(`Since ${valid_from}.`, { valid_from })).valid_from).toBe(
      answered,
    );
  });

  it('keeps what has lapsed or not begun out of recall, and from standing in for what holds', async () => {
    const person = await shared.server.user();
    await person.remember('The freeze is on.', { valid_from: '2020-01-01', valid_to: '2020-02-01' });
    await person.remember('The freeze is on.', { valid_from: '2999-01-01' });
    expect(await person.recall('freeze')).toEqual([]);

    expect((await person.remember('The freeze is on.')).duplicate).toBe(false);
    expect(await person.recall('freeze')).toHaveLength(1);
  });
});

describe('the same text', () => {
  it('is a new memory when it holds for longer than the one that is there', async () => {
    const person = await shared.server.user();
    await person.remember('Mira is on call.', { valid_to: '2900-01-01' });
    expect((await person.remember('Mira is on call.', { valid_to: '2800-01-01' })).duplicate).toBe(true);
    expect((await person.remember('Mira is on call.')).duplicate).toBe(false);
  });

  it('ten times at once is one memory', async () => {
    const person = await shared.server.user();
    const answers = await Promise.all(Array.from({ length: 10 }, () => person.remember('Use tabs.')));
    expect(new Set(answers.map(({ memory_id }) => memory_id)).size).toBe(1);
    expect(answers.filter(({ duplicate }) => !duplicate)).toHaveLength(1);
  });

  it('is found among many writes at once, whether it was stored before or comes with them', async () => {
    const person = await shared.server.user();
    const texts = Array.from({ length: 40 }, (_, at) => `Shelf ${at} holds glaze.`);
    await person.call('remember_batch', { memories: texts.slice(0, 20).map((content) => ({ content })) });
    const answers = await Promise.all([...texts, ...texts].map((text) => person.remember(text)));
    const made = answers.filter(({ duplicate }) => !duplicate).map(({ content }) => content);
    expect(made.sort()).toEqual(texts.slice(20).sort());
    expect(new Set(answers.map(({ memory_id }) => memory_id)).size).toBe(40);
  });

  it('is another memory with another ring, anchor or owner', async () => {
    const [person, other] = [await shared.server.user(), await shared.server.user()];
    await person.remember('Use tabs.');
    expect((await person.remember('Use tabs.', { context_id: 'c', owner_scope: 'user' })).duplicate).toBe(
      false,
    );
    expect((await person.remember('Use tabs.', { context_id: 'c', owner_scope: 'context' })).duplicate).toBe(
      false,
    );
    expect((await other.remember('Use tabs.')).duplicate).toBe(false);
  });
});

describe('an idempotency key', () => {
  it('gives the first answer again, even after the memory has changed', async () => {
    const person = await shared.server.user();
    const first = await person.remember('Use tabs.', { idempotency_key: 'k' });
    await person.call('rescope_memory', { memory_id: first.memory_id, owner_scope: 'task', task_id: 't' });

    expect(await person.call('remember', { idempotency_key: 'k', content: 'Use tabs.' })).toEqual(first);
    expect(
      (await person.http('POST', '/v1/memories', { content: 'Use tabs.' }, { 'idempotency-key': 'k' })).body,
    ).toEqual(first);
    expect(await person.list()).toHaveLength(1);
  });

  it("conflicts with another request, but not with another principal's", async () => {
    const [person, other] = [await shared.server.user(), await shared.server.user()];
    await person.remember('Use tabs.', { idempotency_key: 'k' });
    expect(await codeOf(person.remember('Use spaces.', { idempotency_key: 'k' }))).toBe('conflict');
    expect(await codeOf(person.project('P', { idempotency_key: 'k' }))).toBe('conflict');
    expect((await other.remember('Use spaces.', { idempotency_key: 'k' })).content).toBe('Use spaces.');
  });

  it('repeats a new token only to the token that asked for it', async () => {
    const person = await shared.server.user();
    const request = { name: 'ci', idempotency_key: 'k' };
    const [first, again] = await Promise.all([
      person.call('create_token', request),
      person.call('create_token', request),
    ]);
    expect(again).toEqual(first);
    expect(await codeOf((await person.withNewToken({ role: 'owner' })).call('create_token', request))).toBe(
      'conflict',
    );
  });
});

describe('a batch', () => {
  const batch = (person, memories) => person.call('remember_batch', { memories });

  it('answers in order, with one project for a new repository and one memory for a repeat', async () => {
    const person = await shared.server.user();
    const item = (content) => ({ content, repository: 'git.example.com/a/b' });
    const { memories } = await batch(person, [item('One.'), item('Two.'), item('One.')]);

    expect(memories.map(({ content, duplicate }) => [content, duplicate])).toEqual([
      ['One.', false],
      ['Two.', false],
      ['One.', true],
    ]);
    expect((await person.call('list_projects')).projects).toHaveLength(1);
  });

  it('stores nothing when one item is refused, and names the item', async () => {
    const person = await shared.server.user();
    expect(
      (await refusal(batch(person, [{ content: 'One.' }, { content: 'Two.', scope: 'user' }]))).detail,
    ).toContain('memories[1].scope');
    expect(
      (await refusal(batch(person, [{ content: 'One.' }, { content: 'Two.', owner_scope: 'task' }]))).detail,
    ).toMatch(/^memories\[1\]/);
    expect(await codeOf(batch(person, Array(1001).fill({ content: 'One.' })))).toBe('too_large');
    expect(await person.list()).toEqual([]);
  });

  it("honours each item's idempotency key", async () => {
    const person = await shared.server.user();
    const item = { content: 'One.', idempotency_key: 'k' };
    const { memories } = await batch(person, [item, item]);

    expect(await person.call('remember', item)).toEqual(memories[0]);
    expect((await batch(person, [item])).memories).toEqual([memories[0]]);
    expect(await codeOf(batch(person, [{ ...item, content: 'Two.' }]))).toBe('conflict');
  });
});
