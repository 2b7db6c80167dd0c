import { Sandbox } from '../cli/harness.js';
import { held, quarantine, undo } from '../quarantine/suspects.js';
import { settled } from '../support/eventually.js';
import { codeOf, refusal } from '../support/person.js';
import { expectFaithfulRebuild } from '../support/rebuild.js';
import { useServer } from '../support/server.js';

const shared = useServer();
beforeAll(() => shared.server.admin.call('update_settings', { sharing: true }));

const [NINE, TEN, ELEVEN] = ['9:00', '10:00', '11:00'].map((time) => `Standup is at ${time}`);
const MOVED = 'Standup moved from 9:00 to 10:00';

const someone = () => shared.server.user();
const open = (person, { memory_id }) => person.call('get_memory', { memory_id });
const found = async (person) => (await person.call('list_contradictions')).contradictions;
const replace = (person, old, content = TEN, args = {}) =>
  person.remember(content, { replaces: [old.memory_id], ...args });

/** A new person, who has remembered these in order, and whose checks are done. */
async function told(...statements) {
  const person = await someone();
  for (const each of statements) await person.call('remember', each.content ? each : { content: each });
  await settled(person);
  return person;
}

describe('a clash of values', () => {
  it.each([
    ['My phone number is 555-0140', 'My phone number is 555-0173'],
    ['The author of Tides is Ann Hale.', 'The author of Tides is Joe Park.'],
    ['Ines is a citizen of Portugal.', 'Ines is a citizen of Brazil.'],
    ['The design review is on 3 June.', 'The design review is on 17 June.'],
  ])('keeps "%s" beside "%s", and flags them', async (...pair) => {
    const person = await told(...pair);
    expect(await held(person)).toEqual(pair.toSorted());
    expect(await found(person)).toMatchObject([{ status: 'open' }]);
  });

  it('lets the owner keep the older, for good but revertibly', async () => {
    const person = await told(NINE, TEN);
    const [{ contradiction_id, retiring: nine, keeping: ten }] = await found(person);
    const decide = (decision) => person.call('resolve_contradiction', { contradiction_id, decision });
    const decided = await decide('keep_older');
    expect(decided).toMatchObject({
      status: 'kept_older',
      retiring: { content: TEN, superseded_by: nine.memory_id },
    });
    expect(await person.recall('standup')).toEqual([NINE]);
    expect(await decide('keep_older')).toEqual(decided);
    expect([await codeOf(decide('approve')), await codeOf(decide('reject'))]).toEqual([
      'conflict',
      'conflict',
    ]);
    await person.call('revert_memory', { memory_id: ten.memory_id });
    expect(await held(person)).toEqual([TEN, NINE]);
  });
});

describe('a text that names the old value as ended', () => {
  it('retires it, and the owner can turn that round', async () => {
    const person = await told(NINE, 'Lunch is at 9:00', MOVED);
    expect(await held(person)).toEqual(['Lunch is at 9:00', MOVED]);
    const { contradiction_id, basis } = (await found(person)).find(({ status }) => status === 'retired');
    expect(basis).toBe('text');
    await person.call('resolve_contradiction', { contradiction_id, decision: 'keep_older' });
    expect(await held(person)).toEqual(['Lunch is at 9:00', NINE]);
  });

  it.each([
    [{ title: 'Rust' }, { entities: ['Rust'] }, 'retired'],
    [{ title: 'From the interview with Ann' }, {}, 'open'],
    [{ entities: ['Ann'] }, { entities: ['Bo'] }, 'open'],
  ])('with the labels %j and %j leaves it %s', async (older, newer, status) => {
    const person = await told(
      { content: 'I use Rust', ...older },
      { content: 'I no longer use Rust', ...newer },
    );
    expect(await found(person)).toMatchObject([{ status }]);
  });
});

describe('statements of one source', () => {
  const statements = [NINE, TEN, MOVED].map((content) => ({ content }));

  it('do not contradict each other within a batch, though they do an earlier memory', async () => {
    const person = await told('Mira uses Rust');
    await person.call('remember_batch', {
      memories: [...statements, { content: 'Mira no longer uses Rust' }],
    });
    await settled(person);
    expect(await found(person)).toMatchObject([
      { status: 'retired', retiring: { content: 'Mira uses Rust' } },
    ]);
  });

  it('do not within a file that is sent in parts, though they do across files', async () => {
    const person = await someone();
    const send = async (fact, file) => {
      await person.call('import_memories', { facts: [fact], source_agent: `import:markdown ${file}` });
      await settled(person);
    };
    for (const fact of statements) await send(fact, 'team.md');
    expect(await found(person)).toEqual([]);
    await send({ content: ELEVEN }, 'other.md');
    expect(await found(person)).not.toEqual([]);
  });
});

describe('replaces', () => {
  it('retires in the same step, says so, and can be reverted for good', async () => {
    const person = await someone();
    const nine = await person.remember(NINE);
    const moved = await replace(person, nine, MOVED);
    expect(moved.replaced).toEqual([nine.memory_id]);
    expect(await open(person, nine)).toMatchObject({
      status: 'superseded',
      superseded_by: moved.memory_id,
      valid_to: moved.valid_from,
    });
    expect((await person.call('list_inbox')).items).toMatchObject([{ kind: 'supersession' }]);
    await person.call('revert_memory', { memory_id: nine.memory_id });
    await settled(person);
    expect(await held(person)).toEqual([NINE, MOVED]);
    expect(await found(person)).toMatchObject([{ basis: 'replaces', status: 'reverted' }]);
  });

  it('refuses a successor that has already ended', async () => {
    const person = await someone();
    const nine = await person.remember(NINE);
    const until = (valid_to) =>
      person.remember(MOVED, { replaces: [nine.memory_id], valid_from: '2020-01-01T00:00:00Z', valid_to });
    await expect(until('2021-01-01T00:00:00Z')).rejects.toThrow('would leave neither');
    expect(await held(person)).toEqual([NINE]);
    expect((await until('2999-01-01T00:00:00Z')).replaced).toEqual([nine.memory_id]);
  });

  it('can be repeated, with a key or without', async () => {
    const person = await someone();
    const nine = await person.remember(NINE);
    const first = await replace(person, nine, TEN, { idempotency_key: 'k' });
    expect(await replace(person, nine, TEN, { idempotency_key: 'k' })).toEqual(first);
    expect(await replace(person, nine)).toMatchObject({
      memory_id: first.memory_id,
      duplicate: true,
      replaced: [],
    });
    expect(await found(person)).toHaveLength(1);
  });

  it('retires in favour of a duplicate, and never the duplicate itself', async () => {
    const person = await someone();
    const [ten, nine] = [await person.remember(TEN), await person.remember(NINE)];
    const replaces = [ten.memory_id, nine.memory_id, nine.memory_id];
    expect(await person.remember(TEN, { replaces })).toMatchObject({
      duplicate: true,
      replaced: [nine.memory_id],
    });
    expect(await held(person)).toEqual([TEN]);
    expect(await person.recall('standup', { valid_at: nine.valid_from })).toContain(NINE);
  });

  it('retires once when writers race', async () => {
    const person = await someone();
    const nine = await person.remember(NINE);
    const answers = await Promise.all([TEN, ELEVEN, MOVED].map((content) => replace(person, nine, content)));
    expect(answers.flatMap(({ replaced }) => replaced)).toEqual([nine.memory_id]);
  });

  it('refuses a version that has been revised since', async () => {
    const person = await someone();
    const nine = await person.remember(NINE);
    const ten = await person.call('revise_memory', { memory_id: nine.memory_id, content: TEN });
    expect(await codeOf(replace(person, nine, ELEVEN))).toBe('conflict');
    await replace(person, ten, ELEVEN);
    expect(await held(person)).toEqual([ELEVEN]);
  });

  it('answers for a hidden, a borrowed or an unpinned memory as for none, and writes nothing', async () => {
    const [person, other] = [await someone(), await someone()];
    const [hidden, borrowed] = [await other.remember(NINE), await other.remember(ELEVEN)];
    await other.call('share_memory', { grantee: person.id, memory_id: borrowed.memory_id });
    const beyond = await person.remember(NINE, { active_project_id: await person.project() });
    const pinned = await person.withNewToken({ project_ids: [await person.project()] });
    const answerFor = async (memory) => {
      const { code, detail } = await refusal(replace(pinned, memory, TEN, { owner_scope: 'user' }));
      return [code, detail.replace(memory.memory_id, '')];
    };
    const none = await answerFor({ memory_id: 'mem_none' });
    expect(none[0]).toBe('not_found');
    for (const memory of [hidden, borrowed, beyond]) expect(await answerFor(memory)).toEqual(none);
    expect([await held(person), await held(other)]).toEqual([[NINE], [ELEVEN, NINE]]);
  });

  it('works in the same place or from a wider ring, and nowhere else', async () => {
    const person = await someone();
    const [atlas, nova] = [await person.project(), await person.project()].map((id) => ({
      active_project_id: id,
    }));
    const user = { owner_scope: 'user' };
    const cases = [
      [atlas, atlas, 'superseded'],
      [atlas, user, 'superseded'],
      [{ context_id: 'a', ...atlas }, atlas, 'superseded'],
      [user, atlas, 'conflict'],
      [atlas, { context_id: 'a', ...atlas }, 'conflict'],
      [atlas, nova, 'conflict'],
      [atlas, { ...user, ...nova }, 'conflict'],
      [{ context_id: 'a' }, { context_id: 'b' }, 'conflict'],
    ] as const;
    for (const [at, [older, newer, expected]] of cases.entries()) {
      const old = await person.remember(`Gate ${at} is red`, older);
      const outcome = await replace(person, old, `Gate ${at} is blue`, newer).then(
        async () => (await open(person, old)).status,
        ({ code }) => code,
      );
      expect([at, outcome]).toEqual([at, expected]);
    }
  });

  it('ends the old memory when the new one begins, be that past or future', async () => {
    const person = await someone();
    const ten = await replace(person, await person.remember(NINE, { valid_from: '2020-01-01' }), TEN, {
      valid_from: '2022-01-01',
    });
    await replace(person, ten, ELEVEN, { valid_from: '2999-01-01' });
    const times = ['2021-01-01', '2023-01-01', undefined, '2999-06-01'];
    expect(await Promise.all(times.map((valid_at) => person.recall('standup', { valid_at })))).toEqual([
      [NINE],
      [TEN],
      [TEN],
      [ELEVEN],
    ]);
  });

  it('carries no grant', async () => {
    const [person, reader] = [await someone(), await someone()];
    const nine = await person.remember(NINE);
    await person.call('share_memory', { grantee: reader.id, memory_id: nine.memory_id });
    expect(await reader.recall('standup')).toEqual([NINE]);
    await replace(person, nine);
    expect(await reader.recall('standup')).toEqual([]);
  });

  it('goes item by item through a batch, all or none', async () => {
    const person = await someone();
    const replaces = [(await person.remember(NINE)).memory_id];
    const memories = [{ content: TEN, replaces }, { content: ELEVEN, replaces }, { content: NINE }];
    const bad = { content: MOVED, replaces: ['mem_none'] };
    expect((await refusal(person.call('remember_batch', { memories: [...memories, bad] }))).detail).toContain(
      'memories[3]',
    );
    expect(await held(person)).toEqual([NINE]);
    expect((await person.call('remember_batch', { memories })).memories).toMatchObject([
      { replaced: replaces },
      { replaced: [] },
      { duplicate: false, status: 'current' },
    ]);
  });

  it('is undone by a quarantine, and done again when that is undone', async () => {
    const person = await someone();
    const [nine, thief] = [await person.remember(NINE), await person.withNewToken()];
    const ten = await replace(thief, nine);
    const imposed = await quarantine(person, thief);
    expect(await held(person)).toEqual([NINE]);
    await undo(person, imposed);
    expect([await held(person), (await open(person, nine)).superseded_by]).toEqual([[TEN], ten.memory_id]);
  });

  it('is an option of the command', async () => {
    const [person, box] = [await someone(), new Sandbox()];
    const { memory_id } = await person.remember(NINE);
    const { stdout } = await box.runAs(person, ['remember', TEN, '--replaces', memory_id]);
    await box.dispose();
    expect(stdout).toContain(`engram revert ${memory_id}`);
    expect(await held(person)).toEqual([TEN]);
  });
});

describe('a memory’s own end date', () => {
  const [TWELVE, THIRTEEN] = [12, 13].map((rate) => `The summer rate is ${rate} euros`);
  const SUMMER = { valid_from: '2020-06-01', valid_to: '2020-09-01' };

  async function ended() {
    const person = await someone();
    const { memory_id } = await person.remember(TWELVE, SUMMER);
    const change = (verb, args = {}) => person.call(`${verb}_memory`, { memory_id, ...args });
    const inJulyAndNow = async () => [
      await person.recall('rate', { valid_at: '2020-07-01' }),
      await person.recall('rate'),
    ];
    return { person, memory_id, change, inJulyAndNow };
  }

  it('outlasts a revision, and the revert of that', async () => {
    const { change, inJulyAndNow } = await ended();
    await change('revise', { content: THIRTEEN });
    expect(await inJulyAndNow()).toEqual([[THIRTEEN], []]);
    await change('revert');
    expect(await inJulyAndNow()).toEqual([[TWELVE], []]);
  });

  it('outlasts being forgotten and restored', async () => {
    const { change, inJulyAndNow } = await ended();
    await change('forget');
    expect((await change('revert')).status).toBe('current');
    expect(await inJulyAndNow()).toEqual([[TWELVE], []]);
  });

  it('outlasts a retirement that is rejected', async () => {
    const { person, memory_id, inJulyAndNow } = await ended();
    await replace(person, { memory_id }, THIRTEEN);
    const [{ contradiction_id }] = await found(person);
    await person.call('resolve_contradiction', { contradiction_id, decision: 'reject' });
    expect(await inJulyAndNow()).toEqual([[TWELVE], [THIRTEEN]]);
  });

  it.each([{ no_end: true }, { valid_to: '2999-01-01' }])('gives way to %j', async (end) => {
    const [revised, restored] = [await ended(), await ended()];
    await revised.change('revise', { content: THIRTEEN, ...end });
    expect(await revised.inJulyAndNow()).toEqual([[TWELVE], [THIRTEEN]]);
    await restored.change('revert', end);
    expect(await restored.inJulyAndNow()).toEqual([[TWELVE], [TWELVE]]);
  });

  it('is the one that it was last given, here and after an export', async () => {
    const { person, change } = await ended();
    const { valid_to } = await change('revert', { valid_to: '2999-01-01' });
    await change('forget');
    const other = await someone();
    await other.call('import_memories', { memories: (await person.call('export_memories')).memories });
    const [{ memory_id }] = (await other.call('list_memories', { status: 'any' })).memories;
    expect(await change('revert')).toMatchObject({ valid_to });
    expect(await other.call('revert_memory', { memory_id })).toMatchObject({ valid_to });
  });

  it('comes back when the token that lifted it is quarantined', async () => {
    const { person, memory_id, inJulyAndNow } = await ended();
    const thief = await person.withNewToken();
    await thief.call('revert_memory', { memory_id, no_end: true });
    await quarantine(person, thief);
    expect(await inJulyAndNow()).toEqual([[TWELVE], []]);
  });

  it.each([
    ['stands', false, []],
    ['is undone', true, [TWELVE]],
  ])('of a retired memory follows a quarantine that %s', async (_, isUndone, recalled) => {
    const { person, memory_id, change } = await ended();
    await change('forget');
    const thief = await person.withNewToken();
    await thief.call('revert_memory', { memory_id, no_end: true });
    await thief.call('forget_memory', { memory_id });
    const imposed = await quarantine(person, thief);
    if (isUndone) await undo(person, imposed);
    await change('revert');
    expect(await person.recall('rate')).toEqual(recalled);
  });

  it('is lifted for a grantee only by a token that may share', async () => {
    const { person, memory_id, change } = await ended();
    const reader = await someone();
    await person.call('share_memory', { grantee: reader.id, memory_id });
    const quiet = await person.withNewToken({ can_share: false });
    expect(await codeOf(quiet.call('revert_memory', { memory_id, no_end: true }))).toBe('forbidden');
    await change('revert', { no_end: true });
    expect(await reader.recall('rate')).toEqual([TWELVE]);
  });
});

it('leaves read models that a rebuild gives again', () => expectFaithfulRebuild(shared.server));
