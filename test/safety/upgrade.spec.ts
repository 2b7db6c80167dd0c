import { readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { extract } from 'tar';
import { expectRefusal, Sandbox } from '../cli/harness.js';
import { Person } from '../support/person.js';
import { inProject, outcome, outcomes } from '../teams/team.js';

const fixture = (name) => fileURLToPath(new URL(`../fixtures/format-1-unsafe/${name}`, import.meta.url));
const { tokens, ids } = JSON.parse(readFileSync(fixture('expected.json'), 'utf8')).unsafe;

const box = new Sandbox();
let as;
beforeAll(async () => {
  await mkdir(box.dataDir);
  await extract({ file: fixture('database.tar.br'), cwd: box.dataDir });
  const server = await box.serve();
  as = Object.fromEntries(Object.entries(tokens).map(([name, token]) => [name, new Person(server, token)]));
});
afterAll(() => box.dispose());

describe('after an upgrade from 0.1.0', () => {
  it("a client's token has lost its account's roles, and an agent made to audit has kept its own", async () => {
    expect(await outcomes(as.cursor.call('read_log'), as.watcher.call('read_log'))).toEqual([
      'forbidden',
      'ok',
    ]);
    expect(await as.cursor.call('get_recall', { recall_id: ids.recall_id })).not.toHaveProperty('query');
    expect(await as.cursor.remember('It still remembers.')).toMatchObject({ duplicate: false });
  });

  it('an agent that an administrator disabled is not enabled by its owner', async () => {
    const enabling = as.lead.call('update_principal', { user_id: ids.stopped, disabled: false });
    expect(await outcome(enabling)).toBe('forbidden');
  });

  it('a person who had signed in keeps their token until they accept the invitation', async () => {
    const { sign_in_path } = await as.guest.call('create_sign_in');
    await new Person(as.guest.server, sign_in_path.split('/').at(-1)).call('start_session');
    expect((await as.guest.call('list_principals')).principals).toMatchObject([{ invitation_open: true }]);
    expect(await box.runAs(as.guest, ['user', 'accept'])).toMatchObject({ code: 0 });
    expect(await outcome(as.guest.call('whoami'))).toBe('unauthenticated');
  });

  it('a person with agents and grants is asked before an acceptance ends them', async () => {
    await expectRefusal(box.runAs(as.lead, ['user', 'accept']), "agents' tokens");
    expect(await as.lead.call('whoami')).toMatchObject({ invitation_open: true });
  });

  it("an old credential is marked, and is left out of the project's grant", async () => {
    expect(await as.member.call('get_memory', { memory_id: ids.sensitive })).toMatchObject({
      sensitive: true,
    });
    expect(await as.lead.recall('importer', inProject(ids.project_id))).toEqual([
      'The importer runs nightly.',
    ]);
  });

  it("a repository that the lead had added does not draw the member's writes", async () => {
    const written = await as.member.remember('Today I was sad.', { repository: 'example.com/member/diary' });
    expect(written.project_id).not.toBe(ids.project_id);
    expect(await as.lead.recall('sad', inProject(ids.project_id))).toEqual([]);
  });

  it('a rejected proposal is not recalled by its author', async () => {
    const found = await as.member.recall('kiln fired', {
      ...inProject(ids.project_id),
      include_articles: true,
    });
    expect(found.join()).toContain('Mondays');
    expect(found.join()).not.toContain('Sundays');
  });
});
