import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { declare, propose, read, save } from '../articles/library.js';
import { codeOf, Person } from '../support/person.js';
import { createTestDatabase } from '../support/postgres.js';
import { spawnServer } from '../support/server-process.js';
import { useServer } from '../support/server.js';
import { addMember, outcomes } from '../teams/team.js';
import { expectRefusal, Sandbox, until } from './harness.js';

const shared = useServer();
const box = new Sandbox();
afterAll(() => box.dispose());

const onLive = (...args) => [...args, '--data-dir', shared.server.dataDir];

describe('a backup of a running server', () => {
  const file = join(box.root, 'my backup.gz');
  let ann, digest;
  beforeAll(async () => {
    ann = await shared.server.user();
    await ann.remember('Deploys happen on Tuesdays.');
    await ann.call('erase_memory', { memory_id: (await ann.remember('Zorblat is the password.')).memory_id });
    digest = (await box.run(onLive('backup', file))).stdout.trim();
  });

  it('is private, and opens with no token', async () => {
    expect((await stat(file)).mode & 0o777).toBe(0o600);
    expect((await shared.server.admin.http('GET', '/operator/backup')).status).toBe(403);
    const remote = { env: { ENGRAM_URL: shared.server.url, ENGRAM_TOKEN: shared.server.admin.token } };
    await expectRefusal(box.run(['backup', 'remote.gz'], remote), 'which no token may');
    await expectRefusal(box.run(onLive('backup', file)), 'replaces nothing');
    await expectRefusal(box.run(onLive('backup', 'no/such/folder.gz')), 'cannot be written (ENOENT)');
    await expectRefusal(box.run(['backup', 'empty.gz']), 'There is no database');
  });

  it('restores into an empty database only, and only if all of it is sound', async () => {
    const postgres = await createTestDatabase();
    const env = { ENGRAM_DATABASE_URL: postgres?.url ?? '' };
    const lines = gunzipSync(await readFile(file)).toString();
    const damaged = {
      'cut short': gzipSync(lines.replace('{"kind":"end"}\n', '')),
      'hash chain breaks': gzipSync(lines.replace('memory.remembered', 'memory.forgotten')),
      'no Engram backup': 'Notes, not a backup.',
    };
    for (const [reason, bytes] of Object.entries(damaged)) {
      await writeFile(join(box.root, 'damaged'), bytes);
      await expectRefusal(box.run(['restore', 'damaged'], { env }), reason);
    }
    expect((await box.run(['restore', file], { env })).stdout.trim()).toBe(digest);
    await expectRefusal(box.run(['restore', file], { env }), 'already holds a log');

    const restored = await spawnServer({ ...env, ENGRAM_DATA_DIR: box.dataDir });
    try {
      const there = new Person(restored, ann.token);
      expect(await there.recall('deploys')).toEqual(['Deploys happen on Tuesdays.']);
      expect(await there.list({ status: 'erased' })).toEqual([undefined]);
      const admin = new Person(restored, shared.server.admin.token);
      expect(await admin.call('verify_log', { digest })).toMatchObject({ intact: true });
    } finally {
      await restored.stop();
      await postgres?.drop();
    }
  });
});

async function replayUntil(revision) {
  const running = box.start(onLive('replay', '--until', `${revision}`), { env: { TMPDIR: box.root } });
  const { output } = running;
  const replay = { url: await until(() => /listening on (\S+)/.exec(output.stdout)?.[1]) };
  return Object.assign(({ token }) => new Person(replay, token), { running });
}

it('shows a past proposal to a delegate, and not to one who has been demoted since', async () => {
  const { server } = shared;
  const [lead, kept, demoted, member] = await Promise.all([1, 2, 3, 4].map(() => server.user()));
  const project = await lead.project();
  for (const person of [kept, demoted, member])
    await addMember(lead, project, person, { delegate: person !== member });
  const { proposal_id } = await propose(member, project, await save(member, 'Glazing takes a week.'));
  const { revision } = await server.admin.call('get_status');
  await addMember(lead, project, demoted, { delegate: false });

  const then = await replayUntil(revision);
  expect(await then(kept).call('get_proposal', { proposal_id })).toMatchObject({ proposal_id });
  expect(await codeOf(then(demoted).call('get_proposal', { proposal_id }))).toBe('not_found');
});

it('opens no project or article that was closed to the reader then, or is now', async () => {
  const { server } = shared;
  const [lead, member, newcomer] = await Promise.all([1, 2, 3].map(() => server.user()));
  const project = await lead.project();
  await addMember(lead, project, member);
  const [lasting, moved, mended] = [
    await save(lead, 'Lasting.'),
    await save(lead, 'Moved.'),
    await save(lead, 'Mended.'),
  ];
  for (const article of [lasting, moved]) await declare(lead, project, article);
  await lead.call('publish_article', { article_id: mended.article_id });
  const { revision } = await server.admin.call('get_status');
  for (const delegate of [true, false]) await addMember(lead, project, newcomer, { delegate });
  await declare(lead, project, await save(lead, 'Moved on.', { revises: moved.article_id }));
  await save(lead, 'Mended since.', { revises: mended.article_id });

  const then = await replayUntil(revision);
  const opened = (who) => outcomes(...[lasting, moved, mended].map((article) => read(then(who), article)));
  expect(await opened(newcomer)).toEqual(['not_found', 'not_found', 'not_found']);
  expect(await opened(member)).toEqual(['ok', 'not_found', 'not_found']);
  expect(await opened(lead)).toEqual(['ok', 'ok', 'ok']);
});

it('removes the copy of a replay that was killed, and not that of one that runs', async () => {
  const copies = async () => (await readdir(box.root)).filter((name) => name.startsWith('engram-replay-'));
  const alive = await copies();
  const { running } = await replayUntil(1);
  running.child.kill('SIGKILL');
  await running.ended;
  const [abandoned] = (await copies()).filter((name) => !alive.includes(name));
  await expectRefusal(
    box.run(onLive('replay', '--until', 'never'), { env: { TMPDIR: box.root } }),
    'must be a revision',
  );
  expect([abandoned, await copies()]).toEqual([expect.any(String), alive]);
});

it("replays the past read-only, under today's tokens, revocations and erasures", async () => {
  const { server } = shared;
  await server.admin.call('update_settings', { sharing: true });
  const [ann, bob] = [await server.user(), await server.user()];
  const [early, late] = [await ann.withNewToken(), await ann.withNewToken()];
  const plan = await ann.remember('The launch plan names March.');
  const secrets = [
    await ann.remember('The launch code is 1234.'),
    await ann.remember('The launch key is 99.'),
  ];
  await ann.call('share_memory', { memory_id: plan.memory_id, grantee: bob.id });
  const { memory_id } = await ann.remember('The rocket is red.');
  const lasting = await ann.call('share_memory', { memory_id, grantee: bob.id });
  const { recap_id } = await ann.call('suggest_memories', { items: ['Taken back.'], hand_off_to: bob.id });
  const { revision } = await server.admin.call('get_status');
  await ann.call('withdraw_recap', { recap_id });
  await ann.call('revise_memory', { memory_id: plan.memory_id, content: 'The launch plan names June.' });
  await ann.call('erase_memory', { memory_id: secrets[0].memory_id });
  await ann.call('revoke_token', { token_id: early.tokenId });
  const newer = await ann.withNewToken();

  const then = await replayUntil(revision);
  expect((await then(newer).recall('launch')).sort()).toEqual([
    'The launch key is 99.',
    'The launch plan names March.',
  ]);
  expect(await then(bob).recall('launch rocket')).toEqual(['The rocket is red.']);
  expect(JSON.stringify(await then(bob).call('get_recap', { recap_id }))).not.toContain('Taken back');
  expect(await then(server.admin).recall('launch')).toEqual([]);
  expect(await codeOf(then(early).recall('launch'))).toBe('unauthenticated');
  expect(await codeOf(then(late).remember('A write.'))).toBe('forbidden');

  await ann.call('revoke_token', { token_id: late.tokenId });
  await ann.call('revoke_grant', { grant_id: lasting.grant_id });
  await ann.call('erase_memory', { memory_id: secrets[1].memory_id });
  expect(await codeOf(then(late).recall('launch'))).toBe('unauthenticated');
  expect(await then(bob).recall('rocket')).toEqual([]);
  expect(await then(ann).recall('launch')).toEqual(['The launch plan names March.']);

  await server.stop();
  expect(await codeOf(then(ann).recall('launch'))).toBe('unavailable');
});
