import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, refusal } from '../support/person.js';
import { useServer } from '../support/server.js';

const shared = useServer({ ENGRAM_CONTRADICTIONS: 'off' });
beforeAll(() => shared.server.admin.call('update_settings', { sharing: true }));

const [NINE, TEN, ELEVEN] = ['9:00', '10:00', '11:00'].map((time) => `Standup is at ${time}.`);
const revise = (person, { memory_id }, content, args = {}) =>
  person.call('revise_memory', { memory_id, content, ...args });

/** A time after all that has been recorded, and before all that will be. */
async function moment() {
  await sleep(3);
  const now = new Date().toISOString();
  await sleep(3);
  return now;
}

describe('changing one’s mind', () => {
  it('revises, forgets and reverts, with one version holding at a time and the history kept', async () => {
    const person = await shared.server.user();
    const first = await person.remember(NINE, { title: 'Standup', importance: 0.8 });
    const second = await revise(person, first, TEN, { reason: 'Time zones.' });
    expect(second).toMatchObject({
      title: 'Standup',
      importance: 0.8,
      revises: first.memory_id,
      reason: 'Time zones.',
    });
    expect(await person.recall('standup')).toEqual([TEN]);
    expect(await refusal(revise(person, first, ELEVEN))).toEqual({
      code: 'conflict',
      detail: expect.stringContaining(second.memory_id),
    });

    await person.call('forget_memory', { memory_id: second.memory_id });
    expect(await person.recall(undefined, { entity_ids: second.entity_ids })).toEqual([]);
    await person.call('revert_memory', { memory_id: first.memory_id });
    expect(await person.recall('standup')).toEqual([NINE]);
    await person.call('revert_memory', { memory_id: second.memory_id });

    const { history } = await person.call('get_memory', { memory_id: first.memory_id, history: true });
    expect(
      history.map(({ content, status, past_beliefs }) => [
        content,
        ...past_beliefs.map((past) => past.status),
        status,
      ]),
    ).toEqual([
      [NINE, 'current', 'superseded', 'current', 'superseded'],
      [TEN, 'current', 'forgotten', 'current'],
    ]);
    const [, retired, restored] = history[0].past_beliefs;
    expect(retired.earlier_validity).toBeUndefined();
    expect(restored.earlier_validity).toEqual([
      { valid_from: retired.valid_from, valid_to: retired.valid_to },
    ]);
  });

  it('lets one of two racing revisions win', async () => {
    const person = await shared.server.user();
    const first = await person.remember(NINE);
    const outcomes = await Promise.allSettled([revise(person, first, TEN), revise(person, first, ELEVEN)]);
    expect(outcomes.map(({ reason }) => reason?.code ?? 'won').sort()).toEqual(['conflict', 'won']);
    expect(await person.list()).toHaveLength(1);
  });

  it('refuses to make two of one memory', async () => {
    const person = await shared.server.user();
    const [first, other] = [await person.remember(NINE), await person.remember(TEN)];
    expect(await codeOf(revise(person, first, TEN))).toBe('conflict');
    await person.call('forget_memory', { memory_id: other.memory_id });
    await revise(person, first, TEN);
    expect(await codeOf(person.call('revert_memory', { memory_id: other.memory_id }))).toBe('conflict');
  });
});

describe('two clocks', () => {
  const asOf = async (person, clocks) => {
    const recalled = await person.recall('standup', clocks);
    expect(await person.list(clocks)).toEqual(recalled);
    return recalled;
  };

  it('tell what held then from what was believed then', async () => {
    const person = await shared.server.user();
    const beforeAll = await moment();
    const first = await person.remember(NINE, { valid_from: '2020-01-01' });
    const beforeRevision = await moment();
    expect(await revise(person, first, TEN, { valid_from: '2022-01-01' })).toMatchObject({ backdated: true });

    expect(await asOf(person, { valid_at: '2019-12-31' })).toEqual([]);
    expect(await asOf(person, { valid_at: '2021-12-31T23:59:59.999Z' })).toEqual([NINE]);
    expect(await asOf(person, { valid_at: '2022-01-01' })).toEqual([TEN]);
    expect(await asOf(person, { known_at: beforeAll })).toEqual([]);
    expect(await asOf(person, { known_at: beforeRevision })).toEqual([NINE]);
    expect(await asOf(person, { known_at: beforeRevision, valid_at: '2023-01-01' })).toEqual([NINE]);
    expect(
      (await person.call('recall', { query: 'standup', known_at: beforeRevision })).memories[0].status,
    ).toBe('current');
  });

  it('keep each spell of a restored version, until a backdated revision overrules them', async () => {
    const person = await shared.server.user();
    const first = await person.remember(NINE, { valid_from: '2020-01-01' });
    await revise(person, first, TEN, { valid_from: '2022-01-01' });
    await person.call('revert_memory', { memory_id: first.memory_id });
    const years = async () =>
      Promise.all(
        ['2020', '2021', '2023', '2999'].map((year) => asOf(person, { valid_at: `${year}-06-01` })),
      );
    expect(await years()).toEqual([[NINE], [NINE], [TEN], [NINE]]);

    await revise(person, first, ELEVEN, { valid_from: '2021-01-01' });
    expect(await years()).toEqual([[NINE], [ELEVEN], [ELEVEN], [ELEVEN]]);
  });

  it('keep recalling a version until the revision that is dated ahead begins', async () => {
    const person = await shared.server.user();
    await revise(person, await person.remember(NINE), TEN, { valid_from: '2999-01-01' });
    expect([
      await person.recall('standup'),
      await person.recall('standup', { valid_at: '2999-01-02' }),
    ]).toEqual([[NINE], [TEN]]);
  });

  it('never take a pinned token to a memory that has moved beyond its pins', async () => {
    const person = await shared.server.user();
    const [inside, outside] = [await person.project(), await person.project()];
    const pinned = await person.withNewToken({ project_ids: [inside] });
    const { memory_id } = await person.remember(NINE, { owner_scope: 'user', active_project_id: inside });
    const known_at = await moment();
    expect(await asOf(pinned, { known_at })).toEqual([NINE]);

    await person.call('rescope_memory', { memory_id, owner_scope: 'project', active_project_id: outside });
    expect([await asOf(pinned, { known_at }), await asOf(person, { known_at })]).toEqual([[], [NINE]]);
  });
});

describe('a shared memory', () => {
  async function lent() {
    const [owner, reader] = [await shared.server.user(), await shared.server.user()];
    const memory = await owner.remember(NINE);
    const { grant_id } = await owner.call('share_memory', {
      grantee: reader.id,
      memory_id: memory.memory_id,
    });
    expect(await reader.recall('standup')).toEqual([NINE]);
    return { owner, reader, memory, grant_id };
  }

  it('takes its grant along, and shows no earlier version by any clock', async () => {
    const { owner, reader, memory, grant_id } = await lent();
    const then = await moment();
    const successor = await revise(owner, memory, TEN, { reason: 'Private.' });
    expect(successor.audience).toMatchObject([{ user_id: reader.id, grant_id }]);

    expect(await reader.recall('standup')).toEqual([TEN]);
    expect(await reader.recall('standup', { valid_at: then, known_at: then })).toEqual([]);
    expect(await codeOf(reader.call('get_memory', { memory_id: memory.memory_id }))).toBe('not_found');
    expect(
      JSON.stringify(await reader.call('get_memory', { memory_id: successor.memory_id, history: true })),
    ).not.toMatch(/Private|history|revises/);
    for (const verb of ['forget_memory', 'revert_memory', 'erase_memory']) {
      expect(await codeOf(reader.call(verb, { memory_id: successor.memory_id }))).toBe('not_found');
    }

    await owner.call('revert_memory', { memory_id: memory.memory_id });
    expect(await reader.recall('standup')).toEqual([NINE]);
    const beforeRevoking = await moment();
    await owner.call('revoke_grant', { grant_id });
    expect(await reader.recall('standup', { known_at: beforeRevoking })).toEqual([]);
    const held = async (clocks) => (await owner.call('list_grants', clocks)).grants.length;
    const after = await moment();
    expect([
      await held({ valid_at: then }),
      await held({ valid_at: after }),
      await held({ valid_at: after, known_at: then }),
    ]).toEqual([1, 0, 1]);
  });

  it('leaves its grant behind when told to, or when the token cannot share', async () => {
    const told = await lent();
    expect((await revise(told.owner, told.memory, TEN, { carry_grants: false })).audience).toEqual([]);
    expect(await told.reader.recall('standup')).toEqual([]);

    const { owner, reader, memory } = await lent();
    const quiet = await owner.withNewToken({ can_share: false });
    await revise(quiet, memory, TEN);
    expect(await reader.recall('standup')).toEqual([]);
    expect(await codeOf(quiet.call('revert_memory', { memory_id: memory.memory_id }))).toBe('forbidden');
  });
});

it('restores a memory again after a quarantine that found its revision already retracted', async () => {
  const ann = await shared.server.user();
  const { memory_id } = await ann.call('remember', { content: 'Deploys are on Tuesdays.' });
  const first = await ann.withNewToken();
  const revision = await first.call('revise_memory', { memory_id, content: 'Deploys are on Fridays.' });
  await first.call('forget_memory', { memory_id: revision.memory_id, valid_to: revision.valid_from });
  await ann.call('quarantine_token', { token_id: first.tokenId });
  expect(await ann.list()).toEqual(['Deploys are on Tuesdays.']);

  const second = await ann.withNewToken();
  await second.call('revise_memory', { memory_id, content: 'Deploys are on Sundays.' });
  await ann.call('quarantine_token', { token_id: second.tokenId });
  expect(await ann.list()).toEqual(['Deploys are on Tuesdays.']);
});
