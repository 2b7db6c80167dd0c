import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, Person } from '../support/person.js';
import { useServer } from '../support/server.js';

const shared = useServer();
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
  for (const limits of [{}, { role: 'owner', expires_at: inOneHour() }]) {
    expect(await codeOf((await admin.withNewToken(limits)).call('create_user', invitee))).toBe('forbidden');
  }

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
  expect(await codeOf(orchestrator.agent('Deep', { roles: ['agent_manager'] }))).toBe('forbidden');
  expect(await codeOf(lead.agent('Spy', { roles: ['auditor'] }))).toBe('forbidden');
  expect(await codeOf(shared.server.admin.agent('Root', { roles: ['admin'] }))).toBe('forbidden');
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

it('ends a token at its expiry, and lets none outlive its issuer', async () => {
  const person = await shared.server.user();
  const expiring = await person.withNewToken({ role: 'owner', expires_at: inOneHour() });
  expect((await expiring.call('create_token', { name: 'child' })).expires_at).toBeDefined();
  expect(await codeOf(expiring.withNewToken({ expires_at: '2999-01-01' }))).toBe('forbidden');
  expect(await codeOf(person.withNewToken({ expires_at: '2001-01-01' }))).toBe('invalid_argument');

  const endsAt = Date.now() + 2000;
  const { token } = await person.call('create_token', {
    name: 'brief',
    expires_at: new Date(endsAt).toISOString(),
  });
  await sleep(endsAt - Date.now() + 10);
  expect(await codeOf(new Person(shared.server, token).call('whoami'))).toBe('unauthenticated');
});

it('gives the administrator a new token on request at start-up', async () => {
  const lost = shared.server.admin;
  await shared.server.stop();
  await shared.server.resume({}, ['--recover-admin']);
  expect(shared.server.admin.id).toBe(lost.id);
  expect(shared.server.admin.token).not.toBe(lost.token);
});
