import { EngramClient } from '#client';
import { folderHolder } from '#data-folder';
import { expectRefusal, Sandbox } from './harness.js';

const box = new Sandbox();
let server: Awaited<ReturnType<Sandbox['serve']>>;

beforeAll(async () => {
  server = await box.serve();
});
afterAll(() => box.dispose());

describe('a variable that is not set', () => {
  it('stores nothing in a wider ring', async () => {
    await expectRefusal(box.run(['remember', '--project', '', 'Herons nest here.']), '--project is empty');
    expect((await box.json(['recall', 'herons'])).memories).toEqual([]);
  });

  it.each([
    ['--since', ['quarantine', 'tok_1', '--since=']],
    ['--pin', ['token', 'create', 'ci', '--pin', 'project:1', '--pin', ' ']],
    ['<context-id>', ['consolidation', 'run', '']],
  ])('is refused as %s', (name, args) => expectRefusal(box.run(args), `${name} is empty`));

  it('does not pass for a digest', async () => {
    const [first] = await Promise.all([
      box.run(['verify']),
      expectRefusal(box.run(['verify', '']), '<digest> is empty'),
    ]);
    expect((await box.run(['verify', first.stdout.trim()])).stderr).toContain('intact, and begins with');
  });

  it('does not make the caller the administrator', () =>
    expectRefusal(box.run(['whoami'], { env: { ENGRAM_TOKEN: '' } }), 'ENGRAM_TOKEN is empty'));

  it("is refused as an id in a route by a program's client too", async () => {
    const client = new EngramClient({ url: server.url, token: 'unused' });
    await expect(client.call('get_memory', { memory_id: '' })).rejects.toThrow('"memory_id" is empty');
  });

  it('is told from an empty list of roles', async () => {
    const { user_id } = await box.json(['agent', 'create', 'lead', '--roles', 'agent_manager']);
    expect((await box.json(['account', 'update', user_id, '--roles', ''])).roles).toEqual([]);
  });
});

it("says a refusal's cure in flags and commands", () =>
  Promise.all([
    expectRefusal(
      box.run(['remember', '--ring', 'project', 'x']),
      'Here, owner_scope is --ring, active_project_id is --project.',
    ),
    expectRefusal(box.run(['remember', '--project', 'Shop', 'x']), '"engram project list" shows the ids'),
    expectRefusal(box.run(['contradiction', 'show', 'nope']), '"engram contradiction list" shows the ids'),
    expectRefusal(box.run(['recall']), "missing required argument 'query'"),
  ]));

it('filters the log by --user', async () => {
  const { user_id } = await box.json(['whoami']);
  await box.json(['remember', 'Egrets nest there.']);
  const [mine, nobodys] = await Promise.all([user_id, 'user_1'].map((id) => box.run(['log', '--user', id])));
  expect(mine.stdout).toContain('memory.remembered');
  expect(nobodys.stdout).toBe('');
});

it('groups the commands in its help', async () => {
  expect((await box.run(['--help'])).stdout).toMatch(/^Memories:\n +remember /m);
});

it("stops the folder's server, but not when another server is named", async () => {
  await expectRefusal(box.run(['stop'], { env: { ENGRAM_URL: server.url } }), 'ENGRAM_URL is set');
  expect(await folderHolder(box.dataDir)).toBeDefined();

  expect((await box.run(['stop'])).stdout).toMatch(/^Stopped/);
  expect(await folderHolder(box.dataDir)).toBeUndefined();
  expect((await server.ended).code).toBe(0);
  expect(await box.run(['stop'])).toMatchObject({ code: 0, stdout: expect.stringMatching(/^No server/) });
});

it("starts the folder's server once, but not when another server is named", async () => {
  await expectRefusal(box.run(['start'], { env: { ENGRAM_URL: 'http://127.0.0.1:9' } }), 'ENGRAM_URL is set');
  const started = await box.run(['start']);
  expect(started.stdout).toBe(`Engram is running at ${(await folderHolder(box.dataDir)).url}\n`);
  expect(await box.run(['start'])).toEqual({ code: 0, stdout: started.stdout, stderr: '' });
  expect(await box.run(['whoami'])).toMatchObject({ code: 0 });
});
