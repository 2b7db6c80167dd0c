import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, Person } from '../support/person.js';
import {
  addMember,
  change,
  handOff,
  inbox,
  inProject,
  lend,
  outcome,
  outcomes,
  people,
  recalled,
  share,
  useTeamServer,
} from './team.js';

const shared = useTeamServer();
const inOneHour = () => new Date(Date.now() + 3_600_000).toISOString();

it('starts with one administrator, whose token only its owner can read', async () => {
  const { admin, dataDir } = shared.server;
  expect((await stat(join(dataDir, 'admin.token'))).mode & 0o777).toBe(0o600);
  expect(await admin.call('whoami')).toMatchObject({
    user_id: expect.stringMatching(/^user_[0-9a-z]+$/),
    kind: 'human',
    roles: ['admin'],
    delegation: { owner_root_user_id: admin.id },
    credential: { pat_role: 'owner' },
  });
  expect(await codeOf(new Person(shared.server, 'engram_guess').call('whoami'))).toBe('unauthenticated');
});

it('lets only administrators invite, and each address once', async () => {
  const { admin } = shared.server;
  const invitee = { name: 'Mira', email: 'mira@example.com' };
  expect(await codeOf((await shared.server.user()).call('create_user', invitee))).toBe('forbidden');

  await admin.call('create_user', invitee);
  expect(await codeOf(admin.call('create_user', { ...invitee, email: 'MIRA@example.com' }))).toBe('conflict');
  expect(await codeOf(admin.call('create_user', { ...invitee, email: 'mira' }))).toBe('invalid_argument');
});

it('grows a tree of human, orchestrator and sub-agent, with authority narrowing', async () => {
  const lead = await shared.server.user('Lead', ['agent_manager']);
  const orchestrator = await lead.agent('Atlas', { roles: ['agent_manager'], token_role: 'owner' });
  const helper = await orchestrator.agent('Nova', { token_role: 'owner' });

  expect(await helper.call('whoami')).toMatchObject({
    kind: 'agent',
    agent_role: 'sub_agent',
    delegation: { owner_root_user_id: lead.id, owner_user_id: orchestrator.id },
  });
  expect(await codeOf(helper.agent())).toBe('forbidden');
  expect(await codeOf((await shared.server.user()).agent())).toBe('forbidden');
  expect((await lead.call('list_principals')).principals.map(({ name }) => name)).toEqual([
    'Lead',
    'Atlas',
    'Nova',
  ]);
});

it('shows which token wrote a memory', async () => {
  const laptop = await (await shared.server.user()).withNewToken({ name: 'laptop' });
  expect((await laptop.remember('Deploys happen on Tuesdays.')).written_by).toEqual({
    kind: 'token',
    token_id: laptop.tokenId,
    name: 'laptop',
  });
});

it('keeps a restricted token from minting, and a read-only one from writing', async () => {
  const person = await shared.server.user();
  const [restricted, reader] = [await person.withNewToken(), await person.withNewToken({ read_only: true })];
  await restricted.remember('Deploys happen on Tuesdays.');

  expect(await codeOf(restricted.withNewToken())).toBe('forbidden');
  expect(await reader.recall('deploys')).toHaveLength(1);
  expect(await codeOf(reader.remember('Deploys happen on Fridays.'))).toBe('forbidden');
});

it("issues tokens for one's own agents, and for nobody else", async () => {
  const { admin } = shared.server;
  const lead = await shared.server.user('Lead', ['agent_manager']);
  const agent = await lead.agent();

  expect((await lead.withNewToken({ user_id: agent.id })).id).toBe(agent.id);
  expect(await codeOf(admin.withNewToken({ user_id: agent.id }))).toBe('forbidden');
  expect(await codeOf(admin.call('rotate_token', { token_id: lead.tokenId }))).toBe('forbidden');
  expect(await codeOf(lead.withNewToken({ user_id: admin.id }))).toBe('not_found');
  expect(await codeOf(lead.call('revoke_token', { token_id: admin.tokenId }))).toBe('not_found');

  await admin.call('revoke_token', { token_id: agent.tokenId });
  expect(await codeOf(agent.call('whoami'))).toBe('unauthenticated');
});

it('rotates a token into a new id with the same limits', async () => {
  const person = await shared.server.user();
  const old = await person.withNewToken({ name: 'ci', read_only: true });
  const rotated = await person.call('rotate_token', { token_id: old.tokenId });

  expect(await codeOf(old.call('whoami'))).toBe('unauthenticated');
  expect((await new Person(shared.server, rotated.token).call('whoami')).credential).toEqual({
    token_id: rotated.token_id,
    name: 'ci',
    pat_role: 'restricted',
    read_only: true,
  });
  expect(await codeOf(person.call('rotate_token', { token_id: old.tokenId }))).toBe('conflict');
  expect(JSON.stringify(await person.call('list_tokens'))).not.toContain('engram_');
});

it('ends a token at its expiry, and passes that on to those it issues', async () => {
  const person = await shared.server.user();
  const expiring = await person.withNewToken({ role: 'owner', expires_at: inOneHour() });
  expect((await expiring.call('create_token', { name: 'child' })).expires_at).toBeDefined();

  const endsAt = Date.now() + 2000;
  const { token } = await person.call('create_token', {
    name: 'brief',
    expires_at: new Date(endsAt).toISOString(),
  });
  await sleep(endsAt - Date.now() + 10);
  expect(await codeOf(new Person(shared.server, token).call('whoami'))).toBe('unauthenticated');
});

describe('accounts', () => {
  it('stops the tokens, agents and grants below a disabled account, until it is enabled', async () => {
    const [ann, bob] = await people(shared.server, 'Ann', 'Bob');
    const lead = await ann.agent('Lead', { roles: ['agent_manager'], token_role: 'owner' });
    const [worker, idle] = [await lead.agent('Worker'), await lead.agent('Idle')];
    await lend(worker, bob, 'The kiln is hot.', { owner_scope: 'user' });
    await change(lead, idle, { disabled: true });
    const state = async () => [
      ...(await outcomes(...[ann, lead, worker, idle].map((each) => each.call('whoami')))),
      await bob.recall('kiln'),
    ];

    expect(await outcome(change(bob, lead, { disabled: true }))).toBe('not_found');
    await change(ann, lead, { disabled: true });
    expect(await state()).toEqual(['ok', 'unauthenticated', 'unauthenticated', 'unauthenticated', []]);
    await change(ann, lead, { disabled: false });
    expect(await state()).toEqual(['ok', 'ok', 'ok', 'unauthenticated', ['The kiln is hot.']]);
  });

  it("lets an agent's role lapse with its owner's", async () => {
    const [ann] = await people(shared.server, 'Ann');
    const lead = await ann.agent('Lead', { token_role: 'owner' });
    await change(ann, lead, { roles: ['agent_manager'] });

    expect(await outcome(lead.agent())).toBe('ok');
    await change(shared.server.admin, ann, { roles: [] });
    expect(await outcome(lead.agent())).toBe('forbidden');
  });

  it('shares with an agent only while it is marked, which it cannot do itself', async () => {
    const [ann, bob] = await people(shared.server, 'Ann', 'Bob');
    const agent = await ann.agent('Agent', { token_role: 'owner' });
    const reach = () => outcomes(lend(bob, agent, 'The kiln is hot.'), handOff(bob, agent, ['Glaze first.']));
    const sight = async () => [await agent.recall('kiln'), (await inbox(agent)).length];
    const mark = (by, grantee) => outcome(change(by, agent, { grantee }));

    expect([await mark(agent, true), await mark(bob, true)]).toEqual(['forbidden', 'not_found']);
    expect(await reach()).toEqual(['grantee_not_eligible', 'grantee_not_eligible']);
    await mark(ann, true);
    expect(await reach()).toEqual(['ok', 'ok']);
    await mark(shared.server.admin, false);
    expect(await sight()).toEqual([[], 0]);
    await mark(ann, true);
    expect(await sight()).toEqual([['The kiln is hot.'], 1]);
  });

  it('gives no reading to an administrator, an auditor, an owner or a fellow member', async () => {
    const [ann] = await people(shared.server, 'Ann');
    const project_id = await ann.project();
    const agent = await ann.agent('Agent', { project_id });
    const { memory_id } = await agent.remember('The kiln is hot.');
    const auditor = await shared.server.user('Auditor', ['auditor']);
    for (const other of [shared.server.admin, auditor]) await addMember(ann, project_id, other);

    for (const other of [shared.server.admin, auditor, ann]) {
      expect(await other.recall('kiln', inProject(project_id))).toEqual([]);
      expect(await outcome(other.call('get_memory', { memory_id, ...inProject(project_id) }))).toBe(
        'not_found',
      );
    }
    const supervising = await ann.withNewToken({ user_id: agent.id });
    expect(await supervising.recall('kiln', inProject(project_id))).toEqual(['The kiln is hot.']);
  });
});

describe('token limits', () => {
  it('holds a pinned token to its projects by every route', async () => {
    const [ann, bob] = await people(shared.server, 'Ann', 'Bob');
    const sides = [];
    for (const name of ['Inside', 'Outside']) {
      const repository = `https://example.com/pins/${name}`;
      const project_id = await ann.project(name, { repositories: [repository] });
      await addMember(ann, project_id, bob);
      const everywhere = { owner_scope: 'user', context_id: 'talk', ...inProject(project_id) };
      const { memory_id, grant_id } = await lend(ann, bob, `${name} kiln, own.`, everywhere);
      const borrowed = await lend(bob, ann, `${name} kiln, borrowed.`, everywhere);
      const { recap_id } = await handOff(bob, ann, [`${name} glaze.`], inProject(project_id));
      sides.push({ project_id, repository, memory_id, grant_id, borrowed, recap_id });
    }
    const [inside, outside] = sides;
    await ann.call('create_pool', { project_ids: sides.map((side) => side.project_id) });
    const pinned = await ann.withNewToken({ project_ids: [inside.project_id] });
    const here = inProject(inside.project_id);

    expect(await recalled(pinned, 'kiln', here)).toEqual(['Inside kiln, borrowed.', 'Inside kiln, own.']);
    const gathered = await pinned.call('suggest_memories', { context_id: 'talk' });
    const lists = JSON.stringify([
      await pinned.call('get_recap', { recap_id: gathered.recap_id }),
      await pinned.call('list_grants', { direction: 'with_me' }),
      await pinned.call('list_recaps', { direction: 'to_me' }),
      ...(await Promise.all(
        ['list_memories', 'list_projects', 'list_entities', 'list_grants', 'list_inbox'].map((verb) =>
          pinned.call(verb),
        ),
      )),
    ]);
    const traces = ({ project_id, memory_id, grant_id, borrowed, recap_id }) =>
      [project_id, memory_id, grant_id, borrowed.grant_id, recap_id].filter((id) => lists.includes(id));
    expect([traces(inside).length, traces(outside), lists.includes('Outside')]).toEqual([5, [], false]);

    const attempts = ({ project_id, repository, memory_id, grant_id, borrowed, recap_id }) => [
      ['recall', { query: 'kiln', ...inProject(project_id) }],
      ['remember', { content: 'By id.', ...inProject(project_id) }],
      ['remember', { content: 'By repository.', repository }],
      ['remember_batch', { memories: [{ content: 'In a batch.', ...inProject(project_id) }] }],
      ['get_project', { project_id }],
      ['get_memory', { memory_id }],
      ['get_memory', { memory_id: borrowed.memory_id }],
      ['lend_to_task', { task_id: 't', memory_ids: [memory_id] }],
      ['rescope_memory', { memory_id, owner_scope: 'context' }],
      ['rescope_memory', { memory_id: inside.memory_id, owner_scope: 'project', ...inProject(project_id) }],
      ['share_memory', { grantee: bob.id, memory_id }],
      ['share_memory', { grantee: bob.id, project_id }],
      ['share_memory', { grantee: bob.id, context_id: 'talk', bound_project_id: project_id }],
      ['revoke_grant', { grant_id }],
      ['revoke_grant', { grant_id: borrowed.grant_id }],
      ['suggest_memories', { items: ['An idea.'], ...inProject(project_id) }],
      ['get_recap', { recap_id }],
      ['accept_memories', { recap_id }],
      ['accept_memories', { recap_id: gathered.recap_id, ...inProject(project_id) }],
    ];
    for (const [side, expected] of [
      [outside, 'not_found'],
      [inside, 'ok'],
    ]) {
      for (const [verb, args] of attempts(side))
        expect([verb, args, await outcome(pinned.call(verb, args))]).toEqual([verb, args, expected]);
    }
  });

  it('lends no more of a context than the pinned token reaches', async () => {
    const [ann, bob] = await people(shared.server, 'Ann', 'Bob');
    const [inside, outside] = [await ann.project(), await ann.project()];
    const talk = { context_id: 'talk' };
    await ann.remember('Inside kiln.', { ...talk, owner_scope: 'context', ...inProject(inside) });
    await ann.remember('Outside kiln.', { ...talk, owner_scope: 'context', ...inProject(outside) });

    await share(await ann.withNewToken({ project_ids: [inside] }), bob, talk);
    expect(await bob.recall('kiln', talk)).toEqual(['Inside kiln.']);
    await share(ann, bob, talk);
    expect(await recalled(bob, 'kiln', talk)).toEqual(['Inside kiln.', 'Outside kiln.']);
  });

  it('shows a pinned token nothing that was accepted into another project', async () => {
    const [ann, bob] = await people(shared.server, 'Ann', 'Bob');
    const [inside, outside] = [await ann.project(), await ann.project()];
    const { recap_id, memory_ids } = await handOff(bob, ann, ['Glaze first.', 'Fire twice.']);
    await ann.call('review_recap', { recap_id, accept: [memory_ids[0]], ...inProject(inside) });
    await ann.call('review_recap', { recap_id, accept: [memory_ids[1]], ...inProject(outside) });

    const pinned = await ann.withNewToken({ project_ids: [inside] });
    const repeated = await pinned.call('accept_memories', { recap_id });
    expect(repeated).toMatchObject({
      memories: [{ project_id: inside }],
      grant_backs: [{ memory_id: memory_ids[0] }],
    });
  });

  it('lets a token that cannot share do everything but widen an audience', async () => {
    const [ann, bob] = await people(shared.server, 'Ann', 'Bob');
    const [project_id, other] = [await ann.project(), await ann.project()];
    const agent = await ann.agent();
    const { grant_id } = await share(ann, bob, { project_id });
    const note = { owner_scope: 'task', task_id: 't', ...inProject(project_id) };
    const { memory_id } = await ann.remember('The kiln is hot.', note);
    const quiet = await ann.withNewToken({ role: 'owner', can_share: false });

    const widenings = await outcomes(
      share(quiet, bob, { context_id: 'talk' }),
      handOff(quiet, bob, ['Glaze first.']),
      quiet.call('rescope_memory', { memory_id, owner_scope: 'project' }),
      quiet.call('close_task', { task_id: 't', keep: [memory_id], owner_scope: 'project' }),
      quiet.call('create_pool', { project_ids: [project_id, other] }),
      quiet.withNewToken({ can_share: true }),
      quiet.agent('Agent', { project_id, share_with_owner: true }),
      quiet.call('rotate_token', { token_id: ann.tokenId }),
      change(quiet, agent, { grantee: true }),
      addMember(quiet, project_id, bob),
    );
    expect(widenings).toEqual(Array(10).fill('forbidden'));
    expect(await outcome(share(await quiet.agent(), bob, { context_id: 'talk' }))).toBe('forbidden');

    await quiet.call('suggest_memories', { items: ['A note to myself.'] });
    await quiet.call('rescope_memory', { memory_id, owner_scope: 'project', ...inProject(other) });
    await quiet.call('revoke_grant', { grant_id });
    const { recap_id } = await handOff(bob, ann, ['Glaze first.']);
    expect((await quiet.call('accept_memories', { recap_id })).grant_backs).toMatchObject([
      { status: 'live' },
    ]);
  });
});

it('gives the administrator a new token on request at start-up', async () => {
  const lost = shared.server.admin;
  await shared.server.stop();
  await shared.server.resume({}, ['--recover-admin']);
  expect(shared.server.admin.id).toBe(lost.id);
  expect(shared.server.admin.token).not.toBe(lost.token);
});
