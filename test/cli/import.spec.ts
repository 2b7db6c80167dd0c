import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import {
  chatGptConversation,
  chatGptMessage,
  claudeConversation,
  entity,
  jsonLines,
  mem0Row,
  transcriptEntry,
} from '../support/export-samples.js';
import { codeOf } from '../support/person.js';
import { useServer } from '../support/server.js';
import { switchSharing } from '../teams/team.js';
import { expectRefusal, Sandbox } from './harness.js';

const shared = useServer();
const box = new Sandbox();
afterAll(() => box.dispose());

const run = (person, ...args) => box.runAs(person, args);
const imported = async (person, ...args) =>
  JSON.parse((await run(person, 'import', '--json', ...args)).stdout);
const memoriesOf = async (person) => (await person.call('list_memories')).memories.reverse();
const exportOf = async (person) => (await person.call('export_memories')).memories;

function file(name: string, content: string | Uint8Array): string {
  writeFileSync(join(box.root, name), content);
  return name;
}

it('reports bad records, leaves credentials out, and never adds a fact twice', async () => {
  const ann = await shared.server.user();
  const graph = file(
    'memory.json',
    jsonLines(
      entity('Mira', 'Rows on Sundays', 'Owns a kiln', 'Speaks Welsh'),
      '{"type":"ent',
      entity('Bo', 'Has a \0 in it', `Signs in with ${ann.token}`, 'Keeps bees', 'Keeps bees'),
    ),
  );
  expect((await run(ann, 'import', graph, '--dry-run')).stdout).toMatch(
    /\+ Bo: Keeps bees\n[^]*Would add: 4/,
  );
  expect(await ann.list()).toEqual([]);

  const first = await run(ann, 'import', graph);
  expect(first).toMatchObject({ code: 1, stdout: expect.stringMatching(/Added: 4[^]*credentials: 1/) });
  expect(first.stderr).toMatch(/line 2: It is not valid JSON[^]*line 3: content holds a NUL/);
  const [rows, kiln, welsh] = await memoriesOf(ann);
  expect(rows).toMatchObject({
    content: 'Mira: Rows on Sundays',
    source_agent: 'import:mcp-memory memory.json',
  });

  await ann.call('forget_memory', { memory_id: rows.memory_id });
  await ann.call('revise_memory', { memory_id: kiln.memory_id, content: 'Mira sold the kiln.' });
  await ann.call('rescope_memory', { memory_id: welsh.memory_id, owner_scope: 'context', context_id: 'c' });
  expect(await imported(ann, graph)).toMatchObject({ added: 0, known: 5 });
  expect(await imported(ann, graph, '--project', await ann.project())).toMatchObject({ added: 4 });
});

it("merges no mem0 users unasked, and keeps a row's date", async () => {
  const ann = await shared.server.user();
  const rows = file(
    'mem0.json',
    JSON.stringify({ results: [mem0Row('Likes tea'), mem0Row('Keeps bees', { user_id: 'bo' })] }),
  );
  await expectRefusal(run(ann, 'import', rows), '--user ann, --user bo');
  expect(await imported(ann, rows, '--user', 'ann')).toMatchObject({ added: 1, other_users: 1 });
  expect(await memoriesOf(ann)).toMatchObject([
    { content: 'Likes tea', valid_from: '2024-07-20T08:30:36.275Z' },
  ]);
});

it('distils and consolidates conversations from a split ZIP, a Claude export and a transcript, once', async () => {
  const ann = await shared.server.user();
  const part = (id, ...texts) =>
    Buffer.from(
      JSON.stringify([chatGptConversation(id, ...texts.map((text) => chatGptMessage('user', [text])))]),
    );
  const files = [
    file(
      'export.zip',
      zipSync({
        'chat.html': Buffer.from('<html>'),
        'conversations-000.json': part(
          'a',
          'Thanks!',
          'Broken \0',
          'We decided to use Postgres for the ledger.',
        ),
        'data/conversations-001.json': part('b', 'We decided to host the shop on Hetzner.'),
      }),
    ),
    file(
      'claude.json',
      JSON.stringify([
        claudeConversation('u', { text: 'Yesterday we decided to drop Redis from checkout.' }),
      ]),
    ),
    file(
      'session.jsonl',
      jsonLines(transcriptEntry('user', 'We decided to lint the repository with Biome.')),
    ),
  ];
  expect(await imported(ann, ...files)).toMatchObject({ added: 4, promoted: 4, bad_records: 1 });
  const { memories } = await ann.call('recall', { query: 'Postgres' });
  expect(memories).toMatchObject([
    { valid_from: '2024-02-29T15:30:00.250Z', source_agent: 'import:chatgpt conversations-000.json' },
  ]);
  expect(await ann.recall('Redis')).toEqual([expect.stringMatching(/29 February|2024-02-29/)]);

  await ann.call('forget_memory', { memory_id: memories[0].memory_id });
  expect(await imported(ann, ...files)).toMatchObject({ added: 0 });
});

it("counts yesterday from the speaker's offset, or for a time in UTC from this machine's zone", async () => {
  const ann = await shared.server.user();
  const chat = claudeConversation(
    'u',
    { text: 'I moved to Kyoto yesterday.', created_at: '2024-02-29T15:30:00Z' },
    { text: 'I visited Lima yesterday.', created_at: '2024-02-29T22:00-05:00' },
  );
  const importIn = (TZ: string) =>
    box.runAs(ann, ['import', file('zones.json', JSON.stringify([chat]))], { env: { TZ } });
  await importIn('Asia/Tokyo');
  expect((await importIn('America/St_Johns')).stdout).toContain('Added: 0');
  expect(await memoriesOf(ann)).toMatchObject([
    { content: 'I moved to Kyoto yesterday (29 February 2024).', valid_from: '2024-02-29T15:30:00.000Z' },
    { content: 'I visited Lima yesterday (28 February 2024).' },
  ]);
});

it('says so when a grant keeps a conversation from being consolidated', async () => {
  const [ann, bo] = [await shared.server.user(), await shared.server.user()];
  await switchSharing(shared.server, true);
  const { project_id } = await ann.call('create_project', { name: 'Shop' });
  await ann.call('share_memory', { grantee: (await bo.call('whoami')).user_id, project_id });
  const session = file('held.jsonl', jsonLines(transcriptEntry('user', 'We decided to lint with Biome.')));
  const { stdout, stderr } = await run(ann, 'import', '--project', project_id, session);
  expect(stdout).toContain('Held back: 1');
  expect(stderr).toContain('engram consolidation run --widen');
});

/** What has to survive a restore. Ids, and the times at which a server was told, do not. */
const essence = ({ versions, projects }) => ({
  projects: projects.map(({ project_id, ...project }) => project),
  versions: versions.map(({ memory_id, revises, project_id, recorded_at, past_beliefs, ...version }) => ({
    ...version,
    revises: versions.findIndex((other) => other.memory_id === revises),
  })),
});

it('restores an export with its versions, statuses, rings, projects and validity', async () => {
  const [ann, bob] = [await shared.server.user(), await shared.server.user()];
  const repository = 'https://example.com/ann/shop';
  const hot = await ann.remember('The kiln is hot.', {
    valid_from: '2020-01-01',
    title: 'Kiln',
    entities: ['Pottery'],
    importance: 0.9,
    repository,
  });
  await ann.call('revise_memory', {
    memory_id: hot.memory_id,
    content: 'The kiln is cold.',
    valid_from: '2021-01-01',
    reason: 'winter',
  });
  await ann.call('revert_memory', { memory_id: hot.memory_id, reason: 'spring' });
  const bees = await ann.remember('Bo keeps bees.', { valid_to: '2999-01-01' });
  await ann.call('forget_memory', { memory_id: bees.memory_id, reason: 'they left' });
  await ann.remember('Bo keeps bees.');
  const note = await ann.remember('Glaze\u2028first.', {
    owner_scope: 'task',
    task_id: 't',
    active_project_id: await ann.project('Studio'),
  });
  await ann.call('lend_to_task', { task_id: 'u', memory_ids: [note.memory_id] });
  await ann.call('erase_memory', { memory_id: (await ann.remember('The code is Zorblat.')).memory_id });

  await run(ann, 'export', 'ann.jsonl');
  const path = join(box.root, 'ann.jsonl');
  expect(readFileSync(path, 'utf8')).not.toMatch(/zorblat/i);
  expect(statSync(path).mode & 0o077).toBe(0);
  await expectRefusal(run(ann, 'export', 'ann.jsonl'), 'already exists');

  expect(await imported(ann, path)).toMatchObject({ added: 0, known: 4 });
  expect(await imported(bob, path)).toMatchObject({ added: 4 });
  expect((await exportOf(bob)).map(essence)).toEqual((await exportOf(ann)).map(essence));
  expect(await bob.recall('kiln', { repository, valid_at: '2022-01-01' })).toEqual(['The kiln is cold.']);
  expect(await bob.recall('Pottery', { repository })).toEqual(['The kiln is hot.']);

  const outcomes = async (person, memories) =>
    (await person.call('import_memories', { memories })).results.map(({ outcome }) => outcome);
  expect(await outcomes(ann, (await exportOf(bob)).slice(0, 3))).toEqual(['known', 'known', 'known']);
  await bob.call('erase_memory', { memory_id: (await exportOf(bob))[0].versions[0].memory_id });
  expect(await imported(bob, path)).toMatchObject({ added: 0, known: 4 });
});

it('brings restored memories level with a later export, unless they have been changed here', async () => {
  const [ann, copy] = [await shared.server.user(), await shared.server.user()];
  const restore = async (memories) =>
    (await copy.call('import_memories', { memories })).results.map(({ outcome }) => outcome);
  const ids = [];
  for (const content of ['Kiln: cone 6.', 'Clay: red.', 'Glaze: matt.', 'Wheel: kick.', 'Shelf: oak.'])
    ids.push((await ann.remember(content)).memory_id);
  const earlier = await exportOf(ann);
  await restore(earlier);
  const [, , glaze, wheel] = await memoriesOf(copy);
  await copy.call('revise_memory', { memory_id: glaze.memory_id, content: 'Glaze: mine.' });
  await copy.call('rescope_memory', {
    memory_id: wheel.memory_id,
    owner_scope: 'context',
    context_id: 'own',
  });
  await ann.call('revise_memory', { memory_id: ids[0], content: 'Kiln: cone 10.' });
  await ann.call('forget_memory', { memory_id: ids[1] });
  await ann.call('revise_memory', { memory_id: ids[2], content: 'Glaze: gloss.' });
  await ann.call('revise_memory', { memory_id: ids[3], content: 'Wheel: electric.' });

  const later = await exportOf(ann);
  expect(await restore([...later, later[0]])).toEqual(['added', 'added', 'known', 'known', 'known', 'known']);
  expect(await restore([...earlier, ...later])).toEqual(Array(10).fill('known'));
  expect((await copy.list()).sort()).toEqual([
    'Glaze: mine.',
    'Kiln: cone 10.',
    'Shelf: oak.',
    'Wheel: kick.',
  ]);
});

it('exports in pages, within the pins, as a recorded read', async () => {
  const [ann, bob] = [await shared.server.user(), await shared.server.user()];
  const [inside, outside] = [await ann.project('Inside'), await ann.project('Outside')];
  const seen = [await ann.remember('Glaze first.', { active_project_id: inside })];
  const moved = await ann.remember('Fire twice.', { active_project_id: outside });
  const { memory_id } = await ann.call('revise_memory', {
    memory_id: moved.memory_id,
    content: 'Fire once.',
  });
  seen.push(
    await ann.call('rescope_memory', { memory_id, owner_scope: 'project', active_project_id: inside }),
  );
  await bob.remember('Not hers.');
  const pinned = await ann.withNewToken({ role: 'project_collaborator', project_ids: [inside] });

  const first = await pinned.call('export_memories', { limit: 1 });
  const second = await pinned.call('export_memories', { limit: 1, cursor: first.next_cursor });
  expect([first, second]).toMatchObject([
    { memories: [{ versions: [{ content: 'Glaze first.' }] }] },
    { memories: [{ versions: [{ content: 'Fire once.' }] }], next_cursor: null },
  ]);
  expect(JSON.stringify(second)).not.toContain(outside);
  const { events } = await ann.call('audit_reads', { token_id: pinned.tokenId });
  expect(events.flatMap(({ memory_ids }) => memory_ids).sort()).toEqual(
    seen.map((memory) => memory.memory_id).sort(),
  );

  const [template] = first.memories;
  const record = (...changes) => ({
    ...template,
    versions: changes.map((change, at) => ({
      ...template.versions[0],
      memory_id: `v${at}`,
      content: `New ${at}.`,
      ...change,
    })),
  });
  const memories = [
    record({ project_id: outside }),
    record({}, {}),
    record({ scope: 'task' }),
    7,
    record({}),
  ];
  const { results } = await pinned.call('import_memories', { memories });
  expect(results.map(({ outcome, reason }) => reason ?? outcome)).toEqual(
    [/pinned/, /same time/, /task_id/, /JSON object/, /^added$/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  );
  const reader = await ann.withNewToken({ read_only: true });
  expect(await codeOf(reader.call('import_memories', { memories }))).toBe('forbidden');
});

it('answers a pinned token alike for a memory beyond its pins and for one that does not exist', async () => {
  const ann = await shared.server.user();
  const mine = await ann.call('create_project', { name: 'Mine' });
  const other = await ann.call('create_project', { name: 'Other' });
  for (const { project_id } of [mine, other])
    await ann.call('remember', { content: 'We ship on Mondays.', active_project_id: project_id });
  const [within, beyond] = await exportOf(ann);
  const absent = { ...beyond, versions: [{ ...beyond.versions[0], memory_id: 'mem_0000000000000000' }] };
  const pinned = await ann.withNewToken({ role: 'project_collaborator', project_ids: [mine.project_id] });
  const { results } = await pinned.call('import_memories', { memories: [within, beyond, absent] });
  expect(results.map(({ outcome }) => outcome)).toEqual(['known', 'refused', 'refused']);
  expect(results[1]).toEqual(results[2]);
});
