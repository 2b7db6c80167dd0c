import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Sandbox } from '../../cli/harness.js';
import { codeOf, Person } from '../../support/person.js';

/**
 * The backup was written, long ago by its clock, by a release that retired a memory whenever a newer one differed.
 * Ann, Bo and Cy each told it OLDER and NEWER. What the others told it is in their tests.
 */
const fixture = (name) => fileURLToPath(new URL(name, import.meta.url));
const TOKENS = JSON.parse(readFileSync(fixture('tokens.json'), 'utf8'));
const OLDER = ['My phone number is 555-0140', 'The author of Tides is Ann Hale.'];
const NEWER = ['My phone number is 555-0173', 'The author of Tides is Joe Park.'];

const box = new Sandbox();
let server;
beforeAll(async () => {
  expect(await box.run(['restore', fixture('backup.gz')])).toMatchObject({ code: 0 });
  server = await box.serve();
});
afterAll(() => box.dispose());

const as = (name) => Person.withToken(server, TOKENS[name]);
const held = async (person) => (await person.list()).sort();
const kinds = async (person) => (await person.call('list_inbox')).items.map(({ kind }) => kind);
const clashes = async (person) =>
  (await person.call('list_contradictions', { status: 'retired', basis: 'clash' })).contradictions;
const restoreAll = (person) => person.call('review_clashes', { decision: 'restore' });

it('tells the operator and the owner, and restores nothing unasked', async () => {
  const ann = await as('ann');
  expect(server.output.stderr).toContain('engram contradiction clashes');
  expect((await ann.call('list_inbox')).items).toMatchObject([
    { kind: 'clashes', title: expect.stringContaining('2 memories'), retiring: { content: OLDER[0] } },
  ]);
  expect((await clashes(ann)).map(({ retiring }) => retiring.content)).toEqual(OLDER);
  expect(await held(ann)).toEqual(NEWER);
});

it('restores all as they were, flagged, and a quarantine takes that back', async () => {
  const ann = await as('ann');
  const helper = await ann.withNewToken();
  const before = await clashes(ann);
  expect(await restoreAll(helper)).toEqual({
    restored: before.map(({ retiring }) => retiring.memory_id),
    left_retired: [],
    remaining: 0,
  });
  expect(await held(ann)).toEqual([...OLDER, ...NEWER].sort());
  expect(await ann.recall('phone', { valid_at: before[1].recorded_at })).toHaveLength(2);
  expect(await kinds(ann)).toEqual(['contradiction', 'contradiction']);
  expect(await held(await as('bo'))).toEqual(NEWER);

  const { quarantine_id } = await ann.call('quarantine_token', { token_id: helper.tokenId });
  expect([await held(ann), await kinds(ann)]).toEqual([NEWER, ['clashes']]);
  await ann.call('undo_quarantine', { quarantine_id });
  expect(await kinds(ann)).toEqual(['contradiction', 'contradiction']);
});

it('brings back nothing that was said to have ended, written again or quarantined, and lifts no end date', async () => {
  const di = await as('di');
  const textOf = new Map((await clashes(di)).map(({ retiring }) => [retiring.memory_id, retiring.content]));
  const { restored, left_retired } = await restoreAll(di);
  expect(left_retired.map((id) => textOf.get(id))).toEqual([
    'Ines eats meat.',
    'Standup is at 9:00',
    'The payment limit is 900.',
  ]);
  expect(restored.map((id) => textOf.get(id))).toEqual([
    'Standup is at 10:00',
    'The summer rate is 12 euros.',
  ]);
  expect(await di.recall('summer rate')).toEqual(['The summer rate is 14 euros.']);
  expect(await clashes(di)).toEqual([]);
});

it('keeps to a token’s pins, and needs the right to share for what a grant covers', async () => {
  const ed = await as('ed');
  const pinned = await ed.withNewToken({ project_ids: [await ed.project('Other')] });
  expect([await kinds(pinned), (await restoreAll(pinned)).restored]).toEqual([[], []]);
  expect(await codeOf(restoreAll(await ed.withNewToken({ can_share: false })))).toBe('forbidden');
  expect((await restoreAll(ed)).restored).toHaveLength(1);
});

it('is done at the command line, for one or for hundreds', async () => {
  const [bo, flo] = [await as('bo'), await as('flo')];
  const run = async (person, ...args) => (await box.runAs(person, ['contradiction', ...args])).stdout;
  const [id] = /con_\w+/.exec(await run(bo, 'clashes'));
  await run(bo, 'resolve', id, 'reject');
  expect(await run(bo, 'clashes', '--leave-all')).toContain('0 restored, 1 left retired');
  expect([await held(bo), await kinds(bo)]).toEqual([[OLDER[0], ...NEWER], []]);
  expect(await run(flo, 'clashes', '--restore-all')).toContain('205 restored, 0 left retired');
});
