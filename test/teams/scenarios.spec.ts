import { connectMcp } from '../support/mcp.js';
import {
  addMember,
  change,
  follow,
  handOff,
  inbox,
  inProject,
  lend,
  outcome,
  people,
  soon,
  useTeamServer,
} from './team.js';

const shared = useTeamServer();

let ann, bob;
beforeEach(async () => {
  [ann, bob] = await people(shared.server, 'Ann', 'Bob');
});

/** An MCP client whose `recall` gives "via: content" lines, in alphabetical order. */
async function connect(person, library?) {
  const { call } = await connectMcp(person, library);
  const recall = async (query, args = {}) =>
    (await call('recall', { query, ...args })).memories
      .map(({ via, content }) => `${via}: ${content}`)
      .sort();
  return {
    id: person.id,
    call,
    recall,
    remember: (content, args = {}) => call('remember', { content, ...args }),
  };
}

/** The longest wait there is. A call that is not woken outlasts the test. */
const WAIT = { wait_seconds: 300 };

describe('over MCP', () => {
  it('an agent finds its memories, grants and inbox again after a restart', async () => {
    const agent = await ann.agent('Coder', { grantee: true });
    const repository = 'git@example.com:shop/cart.git';
    await (await connect(agent)).remember('The cart rounds half up.', { repository });
    await lend(ann, agent, 'The cart ships on Friday.');
    const { grant_id } = await lend(ann, agent, 'The cart is for sale.');
    await ann.call('revoke_grant', { grant_id });
    await handOff(ann, agent, ['Test the cart.']);

    await shared.server.restart();
    const again = await connect(agent);
    expect(await again.recall('cart', { repository: 'https://example.com/shop/cart' })).toEqual([
      'own: The cart rounds half up.',
      'shared: The cart ships on Friday.',
    ]);
    expect(await again.recall('cart')).toEqual(['shared: The cart ships on Friday.']);
    expect(await inbox(again)).toHaveLength(1);
  });

  it('a coordinator briefs sub-agents under its own identity, and keeps the best of their notes', async () => {
    const agent = await ann.agent('Coordinator', { project_id: await ann.project() });
    const [coordinator, left, right] = await Promise.all([agent, agent, agent].map((each) => connect(each)));
    const brief = await coordinator.remember('Find the cart bug.', { context_id: 'plan' });
    await coordinator.call('lend_to_task', { task_id: 'left', memory_ids: [brief.memory_id] });
    const found = await left.remember('The cart rounds twice.', { owner_scope: 'task', task_id: 'left' });
    await left.remember('The cart logs are noisy.', { owner_scope: 'task', task_id: 'left' });

    expect(await left.recall('cart', { task_id: 'left' })).toHaveLength(3);
    expect(await right.recall('cart', { task_id: 'right' })).toEqual([]);
    await coordinator.call('close_task', {
      task_id: 'left',
      keep: [found.memory_id],
      owner_scope: 'project',
    });
    for (const [each, task_id] of [
      [left, 'left'],
      [right, 'right'],
    ])
      expect(await each.recall('cart', { task_id })).toEqual(['own: The cart rounds twice.']);
  });

  it('an orchestrator makes its own team, and recalls its findings one project at a time', async () => {
    const lead = await connect(
      await ann.agent('Lead', { roles: ['agent_manager'], token_role: 'owner', grantee: true }),
    );
    const team = [];
    for (const name of ['web', 'api']) {
      const { project_id } = await lead.call('create_project', { name });
      const { token } = await lead.call('create_agent', { name, project_id, share_with_owner: true });
      const worker = await connect({ server: shared.server, token });
      await worker.remember(`The ${name} cache is stale.`);
      team.push({ name, worker, project: inProject(project_id) });
    }

    for (const { name, worker, project } of team) {
      expect(await lead.recall('cache', project)).toEqual([`shared: The ${name} cache is stale.`]);
      expect(await worker.recall('cache')).toEqual([`own: The ${name} cache is stale.`]);
    }
    expect(await lead.recall('cache')).toEqual([]);
    expect(await outcome(team[0].worker.recall('cache', team[1].project))).toBe('not_found');
    expect(await outcome(team[0].worker.call('create_agent', { name: 'Deeper' }))).toBe('forbidden');
  });

  it('a person and their agent share both ways, and each takes back its own', async () => {
    const project_id = await ann.project();
    const [person, agent] = [
      await connect(ann),
      await connect(await ann.agent('Aide', { project_id, grantee: true })),
    ];
    const { memory_id } = await person.remember('Ann reviews in the morning.');
    await person.remember('Ann reviews her salary in May.');
    await agent.remember('Two reviews are overdue.');
    expect(await agent.recall('reviews')).toEqual(['own: Two reviews are overdue.']);

    const down = await person.call('share_memory', { grantee: agent.id, memory_id });
    const { delegation } = await agent.call('whoami');
    const up = await agent.call('share_memory', { grantee: delegation.owner_root_user_id, project_id });
    expect(await agent.recall('reviews')).toEqual([
      'own: Two reviews are overdue.',
      'shared: Ann reviews in the morning.',
    ]);

    await person.call('revoke_grant', { grant_id: down.grant_id });
    expect(await agent.recall('reviews')).toEqual(['own: Two reviews are overdue.']);
    expect(await person.recall('overdue', up.recall_with)).toEqual(['shared: Two reviews are overdue.']);
    await agent.call('revoke_grant', { grant_id: up.grant_id });
    expect(await person.recall('overdue', up.recall_with)).toEqual([]);
  });

  it('specialists find a reviewer, who wakes for each hand-off and keeps a part', async () => {
    const project_id = await ann.project();
    const hire = async (name, args = {}) => connect(await ann.agent(name, { project_id, ...args }));
    const reviewer = await hire('Rex', { grantee: true, description: 'Reviewer of findings' });
    const specialists = { security: await hire('Security'), speed: await hire('Speed') };

    for (const [field, specialist] of Object.entries(specialists)) {
      const woken = reviewer.call('list_pending', WAIT);
      await specialist.remember(`Proven ${field} finding.`, { owner_scope: 'task', task_id: 'audit' });
      await specialist.remember(`Guessed ${field} finding.`, { owner_scope: 'task', task_id: 'audit' });
      const { grantees } = await specialist.call('list_grantees', { query: 'reviewer' });
      await specialist.call('suggest_memories', { task_id: 'audit', hand_off_to: grantees[0].user_id });

      const [{ action }] = (await woken).items;
      const [proven, guessed] = (await reviewer.call('get_recap', action.args)).items;
      await reviewer.call('review_recap', {
        ...action.args,
        accept: [proven.memory_id],
        reject: [guessed.memory_id],
      });
    }
    expect(await reviewer.recall('finding')).toEqual([
      'own: Proven security finding.',
      'own: Proven speed finding.',
    ]);
    for (const [field, specialist] of Object.entries(specialists))
      expect(await specialist.recall('finding')).toEqual([`shared: Proven ${field} finding.`]);
  });

  it('two client libraries work on one pool', async () => {
    const [web, api] = [await ann.project(), await ann.project()];
    const older = await connect(await ann.agent('Web', { project_id: web, grantee: true }), 'v1');
    const newer = await connect(await ann.agent('Api', { project_id: api, grantee: true }), 'v2');
    await older.remember('The form posts orders.');
    await newer.remember('The endpoint checks orders.');
    await older.call('share_memory', { grantee: newer.id, project_id: web });
    expect(await newer.recall('orders')).toEqual(['own: The endpoint checks orders.']);

    await ann.call('create_pool', { project_ids: [web, api] });
    await addMember(ann, api, older);
    expect(await newer.recall('orders')).toEqual([
      'own: The endpoint checks orders.',
      'shared: The form posts orders.',
    ]);
    expect(await older.recall('orders')).toEqual(['own: The form posts orders.']);
    await newer.call('share_memory', { grantee: older.id, project_id: api });
    expect(await older.recall('orders')).toEqual([
      'own: The form posts orders.',
      'shared: The endpoint checks orders.',
    ]);
  });
});

describe('waking', () => {
  it("wakes the inbox for the caller's item, and for nobody else's", async () => {
    const [forBob, forAnn] = [inbox(bob, WAIT), inbox(ann, { wait_seconds: 1 })];
    await handOff(ann, shared.server.admin, ['For another.']);
    const { recap_id } = await handOff(ann, bob, ['For Bob.']);
    expect([await forBob, await forAnn]).toMatchObject([[{ item_id: recap_id }], []]);
  });

  it('streams ids and no text, and resumes after the last event seen', async () => {
    const stream = await follow(bob);
    await lend(ann, shared.server.admin, 'For another.');
    const { grant_id } = await lend(ann, bob, 'The kiln is hot.');
    const first = await stream.next();
    await stream.close();
    const { recap_id, memory_ids } = await handOff(ann, bob, ['Glaze first.'], { task_ref: 'Firing' });
    await ann.call('withdraw_recap', { recap_id });

    const resumed = await follow(bob, first.id);
    await ann.call('revoke_grant', { grant_id });
    const events = [first, await resumed.next(), await resumed.next(), await resumed.next()];
    await resumed.close();
    expect(events.map(({ data }) => data)).toEqual(
      [
        { type: 'grant.created', grant_id },
        { type: 'recap.created', recap_id },
        { type: 'recap.item_withdrawn', recap_id, memory_id: memory_ids[0] },
        { type: 'grant.revoked', grant_id },
      ].map((data) => ({ ...data, by: ann.id, recorded_at: expect.any(String) })),
    );
    const stranger = await shared.server.admin.http('GET', '/v1/events', undefined, {
      'last-event-id': first.id,
    });
    expect(stranger.body.code).toBe('invalid_argument');
  });

  it('streams to a pinned token only what is within its pins', async () => {
    const [inside, outside] = [await ann.project(), await ann.project()];
    const stream = await follow(await ann.withNewToken({ project_ids: [inside] }));
    await lend(ann, bob, 'Outside.', inProject(outside));
    await handOff(ann, bob, ['Outside.'], inProject(outside));
    const { grant_id } = await lend(ann, bob, 'Inside.', inProject(inside));
    expect((await stream.next()).data.grant_id).toBe(grant_id);
    await stream.close();
  });

  it.each([
    ['is revoked', () => ({}), (caller) => ann.call('revoke_token', { token_id: caller.tokenId })],
    ['belongs to a disabled agent', () => ({}), (caller) => change(ann, caller, { disabled: true })],
    ['expires', () => ({ expires_at: soon() }), () => undefined],
  ])('ends the stream and the wait of a token that %s', async (_, limits, end) => {
    const caller = await ann.withNewToken({ user_id: (await ann.agent()).id, ...limits() });
    const waiting = outcome(inbox(caller, WAIT));
    const stream = await follow(caller);
    await end(caller);

    expect(await stream.next()).toMatchObject({ event: 'error', data: { code: 'unauthenticated' } });
    expect([await stream.next(), await waiting]).toEqual([undefined, 'unauthenticated']);
  });

  // A shutdown that had to wait would cut these connections, and they would fail instead of ending.
  it('sends home those who wait when the server stops', async () => {
    const waiting = [inbox(await connect(bob), WAIT), inbox(bob, WAIT)];
    const stream = await follow(bob);
    await inbox(ann, { wait_seconds: 1 });

    const [exitCode, ...ends] = await Promise.all([shared.server.stop(), stream.next(), ...waiting]);
    await shared.server.resume();
    expect([exitCode, ends]).toEqual([0, [undefined, [], []]]);
  });
});
