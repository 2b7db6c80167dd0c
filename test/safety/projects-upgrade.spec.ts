import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Sandbox } from '../cli/harness.js';
import { Person } from '../support/person.js';
import { expectFaithfulRebuild } from '../support/rebuild.js';
import { inbox, inProject, ledger } from '../teams/team.js';

/*
 * The backup is from a release in which changes needed no acceptance and a removal ended no grant. In it:
 * 1. Ann makes Team, with the repository APP, and adds five members.
 * 2. `victim` remembers in Team and in the private repository DIARY. `victim` and `writer` share Team with Ann.
 * 3. Ann adds DIARY to Team, and pools Team with Other. After that only `writer` remembers anything, in APP.
 * 4. Team is shared both ways between Ann and `gone`, by `later` with `gone`, and by Ann with `back`.
 * 5. Ann removes `gone`, `later` and `back`, and adds `back` again. Then `writer` shares Team with `gone`.
 */
const inFixture = (name) => fileURLToPath(new URL(`before-upgrade/${name}`, import.meta.url));
const { tokens, team, other, diary } = JSON.parse(readFileSync(inFixture('story.json'), 'utf8'));
const APP = 'example.com/team/app';
const DIARY = 'example.com/victim/diary';

const box = new Sandbox();
let server;
const as = (name) => new Person(server, tokens[name]);
const destination = async (name, repository) =>
  (await as(name).remember('A note.', { repository })).project_id;

beforeAll(async () => {
  expect(await box.run(['restore', inFixture('backup.gz')])).toMatchObject({ code: 0 });
  server = await box.serve();
});
afterAll(() => box.dispose());

it('keeps writes going to a project that they already went to, and moves nobody else', async () => {
  expect([await destination('writer', APP), await destination('victim', DIARY)]).toEqual([team, diary]);
  expect(await as('ann').recall('kiln', inProject(other))).toEqual(['Kiln of writer.']);
  expect((await inbox(as('victim'))).map(({ kind }) => kind)).toEqual(['repository', 'pool']);
  expect(await inbox(as('writer'))).toEqual([]);
});

it('ends the grants that outlived a removal, and not those made since or of a member who is back', async () => {
  const sides = async (name, direction) =>
    (await ledger(as(name), direction)).map(({ grantor_name, status }) => `${grantor_name} ${status}`);
  expect(await sides('gone', 'with_me')).toEqual(['admin revoked', 'later revoked', 'writer live']);
  expect(await ledger(as('gone'), 'by_me')).toMatchObject([{ revoked_by: 'system', left_project_id: team }]);
  expect(await sides('back', 'with_me')).toEqual(['admin live']);
});

it('takes no later write for an acceptance at the next start', async () => {
  const { token } = await as('victim').call('create_token', { name: 'editor', default_project_id: team });
  await new Person(server, token).remember('Written by default.');
  server.child.kill();
  await server.ended;
  server = await box.serve();
  expect(await destination('victim', DIARY)).toBe(diary);
  await expectFaithfulRebuild({ admin: as('ann') });
});
