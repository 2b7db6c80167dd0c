import { declare, passages, save } from '../articles/library.js';
import { codeOf } from '../support/person.js';
import { addMember, inProject, lend, useTeamServer } from '../teams/team.js';

const DECISION = 'We decided to use PostgreSQL for billing.';
const shared = useTeamServer();
let ann, bob;

beforeEach(async () => {
  [ann, bob] = [await shared.server.user('Ann'), await shared.server.user('Bob')];
});

/** What a dry run would keep of the text, from a user and from an assistant. */
async function kept(person, content = DECISION) {
  const counts = [];
  for (const role of ['user', 'assistant']) {
    const asked = { context_id: 'talk', turns: [{ role, content }], dry_run: true };
    counts.push((await person.call('add_turns', asked)).memories.length);
  }
  return counts;
}

const [NEW, ECHO] = [
  [1, 1],
  [0, 0],
];

it.each([
  ['nothing', undefined, {}],
  ['a forget', 'forget_memory', {}],
  ['a revision', 'revise_memory', { content: 'We decided to use SQLite for billing.' }],
  ['an erasure', 'erase_memory', {}],
  ['a change of ring', 'rescope_memory', { owner_scope: 'task', task_id: 'private' }],
])('answers a former grantee as it would a stranger, after %s by the owner', async (_, verb, args) => {
  const { grant_id, memory_id } = await lend(ann, bob, DECISION);
  expect(await bob.recall('billing')).toEqual([DECISION]);
  expect(await kept(bob)).toEqual(ECHO);
  await ann.call('revoke_grant', { grant_id });
  if (verb) await ann.call(verb, { memory_id, ...args });

  expect(await kept(bob)).toEqual(NEW);
  expect(await bob.call('infer_recap', { turns: [{ role: 'user', content: DECISION }] })).toHaveProperty(
    'recap_id',
  );
  expect(await bob.call('pin_reply', { context_id: 'talk', content: DECISION })).toMatchObject({
    content: DECISION,
  });
});

it('does not tell a grantee whether a memory was forgotten or erased', async () => {
  const { memory_id } = await lend(ann, bob, DECISION);
  await bob.recall('billing');
  expect(await codeOf(bob.call('pin_reply', { context_id: 'talk', content: DECISION }))).toBe('conflict');
  await ann.call('forget_memory', { memory_id });
  expect(await kept(bob)).toEqual(NEW);
  await ann.call('erase_memory', { memory_id });
  expect(await kept(bob)).toEqual(NEW);
});

it('compares with a passage only while its revision can be opened', async () => {
  const project_id = await ann.project();
  await addMember(ann, project_id, bob);
  const article = await save(ann, DECISION);
  await declare(ann, project_id, article);
  expect(await passages(bob, 'billing')).toEqual([DECISION]);
  await save(ann, 'Billing is undecided.', { revises: article.article_id });
  expect(await kept(bob)).toEqual(ECHO);
  await ann.call('remove_member', { project_id, user_id: bob.id });
  expect(await kept(bob)).toEqual(NEW);
});

it("tells only an owner token what the account's other credentials have recalled", async () => {
  const [asking, other] = [await bob.withNewToken(), await bob.withNewToken()];
  await lend(ann, bob, DECISION);
  await asking.recall('billing');
  expect([await kept(asking), await kept(bob), await kept(other)]).toEqual([ECHO, ECHO, NEW]);
});

it('tells a pinned token nothing of a memory that has left its projects', async () => {
  const [mine, other] = [await ann.project('Mine'), await ann.project('Other')];
  const pinned = await ann.withNewToken({ role: 'project_collaborator', project_ids: [mine] });
  const { memory_id } = await ann.remember(`${DECISION} It is settled.`, inProject(mine));
  await pinned.recall('billing', inProject(mine));
  expect(await kept(pinned)).toEqual(ECHO);
  await ann.call('rescope_memory', { memory_id, owner_scope: 'project', ...inProject(other) });
  expect(await kept(pinned)).toEqual(NEW);
  await ann.call('forget_memory', { memory_id });
  expect(await kept(pinned)).toEqual(NEW);
});
