import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateSecretKey, getPublicKey } from 'nostr-tools/pure';
import { Sandbox } from '../cli/harness.js';
import { Person } from '../support/person.js';
import { change, ledger, outcome, outcomes, people, share, useTeamServer } from '../teams/team.js';

const shared = useTeamServer();

describe('an agent that is disabled', () => {
  let owner, agent, admin;
  beforeEach(async () => {
    ({ admin } = shared.server);
    [owner] = await people(shared.server, 'Owner');
    agent = await owner.agent();
  });
  const enable = (by) => outcome(change(by, agent, { disabled: false }));

  it('by its owner is enabled by its owner', async () => {
    await change(owner, agent, { disabled: true });
    expect([await enable(owner), await outcome(agent.call('whoami'))]).toEqual(['ok', 'ok']);
  });

  it.each([
    ['alone', false],
    ['after its owner', true],
  ])('by an administrator, %s, is enabled only by one', async (_, ownerFirst) => {
    if (ownerFirst) await change(owner, agent, { disabled: true });
    await change(admin, agent, { disabled: true });
    await change(owner, agent, { disabled: true, grantee: true });
    expect([await enable(owner), await outcome(agent.call('whoami'))]).toEqual([
      'forbidden',
      'unauthenticated',
    ]);
    expect([await enable(admin), await outcome(agent.call('whoami'))]).toEqual(['ok', 'ok']);

    await change(owner, agent, { disabled: true });
    expect(await enable(owner)).toBe('ok');
  });

  it("by an administrator's quarantine stays so when its owner undoes that", async () => {
    const laptop = await owner.withNewToken({ role: 'owner' });
    const [first, second] = [await laptop.agent(), await owner.withNewToken({ role: 'owner' })];
    const other = await second.agent();
    for (const [by, token] of [
      [admin, laptop],
      [owner, second],
    ]) {
      const { quarantine_id } = await by.call('quarantine_token', { token_id: token.tokenId });
      await owner.call('undo_quarantine', { quarantine_id });
    }
    const { principals } = await owner.call('list_principals');
    const isDisabled = ({ id }) => principals.find(({ user_id }) => user_id === id).disabled;
    expect([isDisabled(first), isDisabled(other)]).toEqual([true, false]);
  });
});

describe('an invitation', () => {
  let invited = 0;
  async function invite(args = {}) {
    const email = `guest${++invited}@example.com`;
    const asked = { name: 'Guest', email, roles: ['agent_manager'], sign_in: true, ...args };
    const invitation = await shared.server.admin.call('create_user', asked);
    return { link: invitation, copy: await Person.withToken(shared.server, invitation.token) };
  }

  async function signIn({ sign_in_path }) {
    const { status, headers, body } = await new Person(shared.server, sign_in_path.split('/').at(-1)).http(
      'POST',
      '/v1/sessions',
      {},
    );
    if (status !== 200) throw body;
    const browser = { cookie: headers.get('set-cookie').split(';')[0], 'engram-session': body.session };
    return async (path, args) => (await new Person(shared.server, '').http('POST', path, args, browser)).body;
  }

  it("once used, ends the inviter's copy of the first token", async () => {
    const { link, copy } = await invite();
    expect(await outcome(copy.call('list_memories'))).toBe('ok');
    const browser = await signIn(link);
    await browser('/v1/memories', { content: 'I am looking for another job.' });
    expect(await outcome(copy.call('list_memories'))).toBe('unauthenticated');
    expect((await browser('/v1/recall', { query: 'job' })).memories).toHaveLength(1);
  });

  it.each([
    ['its link', async ({ link }) => signIn(link)],
    ['a link made with its token', async (_, first) => signIn(await first.call('create_sign_in'))],
    ['its token', (_, first) => first.call('accept_invitation')],
  ])('accepted by %s ends all that the inviter could have set up', async (_, accept) => {
    const { admin } = shared.server;
    const invitation = await invite();
    const { copy } = invitation;
    const first = await Person.withToken(
      shared.server,
      (await copy.call('rotate_token', { token_id: copy.tokenId })).token,
    );
    const planted = [first, await first.withNewToken(), await first.agent()];
    const spareLink = await first.call('create_sign_in');
    const { grant_id } = await share(first, admin, { context_id: 'notes' });
    const { binding_id } = await first.call('create_binding', {
      issuer: 'nostr',
      external_id: getPublicKey(generateSecretKey()),
    });
    const parked = await first.withNewToken();
    const { quarantine_id } = await admin.call('quarantine_token', { token_id: parked.tokenId });

    await accept(invitation, first);
    await admin.call('undo_quarantine', { quarantine_id, restore_tokens: true });

    const tries = [
      ...[...planted, parked].map((each) => each.call('whoami')),
      signIn(spareLink),
      signIn(invitation.link),
    ];
    expect(await outcomes(...tries)).toEqual(tries.map(() => 'unauthenticated'));
    expect(await ledger(admin, 'with_me')).toContainEqual(
      expect.objectContaining({ grant_id, status: 'revoked' }),
    );
    const { bindings } = await admin.call('list_bindings', { user_id: first.id });
    expect(bindings).toMatchObject([{ binding_id, status: 'retired' }]);
  });

  it('is accepted once, so that later sign-ins end nothing', async () => {
    const { link } = await invite();
    const browser = await signIn(link);
    const own = await Person.withToken(
      shared.server,
      (await browser('/v1/tokens', { name: 'Laptop', role: 'owner' })).token,
    );
    await signIn(await own.call('create_sign_in'));
    expect(await outcomes(own.call('whoami'), own.call('accept_invitation'))).toEqual(['ok', 'conflict']);
    expect(await outcome(shared.server.admin.call('accept_invitation'))).toBe('conflict');
  });

  it('with no link leaves the token working for the program that asked, until the person accepts', async () => {
    const { copy } = await invite({ sign_in: undefined });
    const account = async (by) => (await by.call('list_principals')).principals[0];
    const browser = await signIn(await copy.call('create_sign_in'));
    expect(await account(copy)).toMatchObject({ invitation_open: true });

    const own = new Person(shared.server, (await browser('/v1/invitation/accept', {})).token);
    expect(await outcome(copy.call('whoami'))).toBe('unauthenticated');
    expect(await account(own)).not.toHaveProperty('invitation_open');
    expect(await browser('/v1/recall', { query: 'job' })).toMatchObject({ memories: [] });
  });
});

describe("a client's token", () => {
  const PROMPT = 'how do I tell my manager about the diagnosis';

  /** Everything that the token can get out of the routes that show queries, logs or accounts. */
  async function allSeenBy(client, asker, recall_id) {
    const calls = [
      ['audit_reads', { token_id: asker.tokenId }],
      ['audit_writes', { token_id: shared.server.admin.tokenId, limit: 200 }],
      ['get_recall', { recall_id }],
      ['check_knowledge'],
      ['read_log', { stream: 'usage', newest_first: true }],
      ['list_principals'],
    ];
    const answers = calls.map(([verb, args]) => client.call(verb, args).catch(({ code }) => code));
    return JSON.stringify(await Promise.all(answers));
  }

  it("from engram connect reads no other client's prompts, no log and nobody's address", async () => {
    const { admin } = shared.server;
    const { email } = await shared.server.user();
    const box = new Sandbox();
    try {
      expect(await box.runAs(admin, ['connect', 'cursor'])).toMatchObject({ code: 0 });
      const folder = join(box.dataDir, 'connections');
      const { token } = JSON.parse(
        readFileSync(
          join(
            folder,
            readdirSync(folder).find((name) => name.endsWith('.json')),
          ),
          'utf8',
        ),
      );
      const [cursor, other] = [new Person(shared.server, token), await admin.withNewToken()];
      const { recall_id } = await other.call('recall', { query: PROMPT });

      const byCursor = await allSeenBy(cursor, other, recall_id);
      expect([byCursor.includes(PROMPT), byCursor.includes(email)]).toEqual([false, false]);
      expect(await outcome(cursor.call('read_log'))).toBe('forbidden');
      const byOwner = await allSeenBy(admin, other, recall_id);
      expect([byOwner.includes(PROMPT), byOwner.includes(email)]).toEqual([true, true]);
      expect(await other.call('get_recall', { recall_id })).toMatchObject({ query: PROMPT });
    } finally {
      await box.dispose();
    }
  });

  it("that audits still reads no other client's prompts", async () => {
    const auditor = await shared.server.user('Auditor', ['auditor']);
    const [auditing, other] = [
      await auditor.withNewToken({ roles: ['auditor'] }),
      await auditor.withNewToken(),
    ];
    const { recall_id } = await other.call('recall', { query: PROMPT });
    await auditing.call('recall', { query: 'my own question' });
    await auditing.call('audit_reads', { token_id: other.tokenId });
    const seen = await allSeenBy(auditing, other, recall_id);
    expect([seen.includes(PROMPT), seen.includes('my own question')]).toEqual([false, true]);
  });

  it('has the roles that it was issued with, through a rotation, and while its account has them', async () => {
    const auditor = await shared.server.user('Auditor', ['auditor', 'agent_manager']);
    const issued = await auditor.withNewToken({ roles: ['auditor'] });
    const rotated = new Person(
      shared.server,
      (await auditor.call('rotate_token', { token_id: issued.tokenId })).token,
    );
    const agent = await auditor.agent('Watcher', { roles: ['auditor'] });
    const clients = [
      rotated,
      agent,
      await auditor.withNewToken(),
      await auditor.withNewToken({ user_id: agent.id }),
    ];
    const audits = () => outcomes(...clients.map((client) => client.call('read_log')));
    expect(await audits()).toEqual(['ok', 'ok', 'forbidden', 'forbidden']);

    expect(
      await outcomes(
        auditor.withNewToken({ roles: ['admin'] }),
        auditor.withNewToken({ role: 'owner', roles: ['auditor'] }),
      ),
    ).toEqual(['forbidden', 'invalid_argument']);
    await change(shared.server.admin, auditor, { roles: [] });
    expect(await audits()).toEqual(clients.map(() => 'forbidden'));
  });
});
