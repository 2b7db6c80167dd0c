import { eventually, settled } from '../support/eventually.js';
import { refusal } from '../support/person.js';
import {
  change,
  handOff,
  inbox,
  inProject,
  ledger,
  lend,
  outcome,
  outcomes,
  people,
  recalled,
  share,
  soon,
  switchSharing,
  useTeamServer,
} from './team.js';

const shared = useTeamServer();

let ann, bob, cy;
beforeEach(async () => {
  [ann, bob, cy] = await people(shared.server, 'Ann', 'Bob', 'Cy');
});

describe('grants', () => {
  it('lends one memory to one grantee, who can only read it', async () => {
    const { memory_id } = await ann.remember('The kiln is hot.');
    const hidden = await ann.remember('The kiln key is under the mat.');
    const grant = await ann.call('share_memory', { grantee: bob.email.toUpperCase(), memory_id });

    expect((await share(ann, bob, { memory_id })).grant_id).toBe(grant.grant_id);
    expect((await bob.call('recall', { query: 'kiln' })).memories).toMatchObject([
      { memory_id, via: 'shared', owner_user_id: ann.id },
    ]);
    expect([await cy.recall('kiln'), await bob.list()]).toEqual([[], []]);
    expect(
      await outcomes(
        bob.call('get_memory', { memory_id }),
        bob.call('get_memory', { memory_id: hidden.memory_id }),
        share(bob, cy, { memory_id }),
        bob.call('rescope_memory', { memory_id, owner_scope: 'context', context_id: 'talk' }),
        bob.call('lend_to_task', { task_id: 't', memory_ids: [memory_id] }),
      ),
    ).toEqual(['ok', ...Array(4).fill('not_found')]);
  });

  it('refuses a grant that makes no sense', async () => {
    const { memory_id } = await ann.remember('The kiln is hot.');
    expect(
      await outcomes(
        share(ann, bob, {}),
        share(ann, bob, { memory_id, context_id: 'talk' }),
        share(ann, { id: 'nobody@example.com' }, { memory_id }),
        share(ann, bob, { project_id: await cy.project() }),
        share(ann, bob, { memory_id }),
      ),
    ).toEqual(['invalid_argument', 'invalid_argument', 'not_found', 'not_found', 'ok']);
  });

  it.each(['context_id', 'project_id'])(
    'by %s covers later memories too, each in its own ring, and no task note',
    async (kind) => {
      const project_id = await ann.project();
      const anchors = { task_id: 't', context_id: 'talk', ...inProject(project_id) };
      await share(ann, bob, { [kind]: { project_id, ...anchors }[kind] });
      for (const owner_scope of ['task', 'context', 'project', 'user'])
        await ann.remember(`kiln ${owner_scope}`, { owner_scope, ...anchors });
      await ann.remember('kiln elsewhere');

      expect(await recalled(bob, 'kiln')).toEqual(['kiln user']);
      expect(await recalled(bob, 'kiln', inProject(project_id))).toEqual(['kiln project', 'kiln user']);
      expect(await recalled(bob, 'kiln', anchors)).toEqual(['kiln context', 'kiln project', 'kiln user']);
      expect(await outcomes(cy.recall('kiln', anchors), bob.call('get_project', { project_id }))).toEqual([
        'not_found',
        'not_found',
      ]);
    },
  );

  it.each([
    ['bound_project_id', 'active_project_id'],
    ['bound_context_id', 'context_id'],
  ])('with %s applies only there, and says so', async (binding, declaration) => {
    const [there, elsewhere] = [await ann.project(), await bob.project()];
    const { memory_id, recall_with } = await lend(ann, bob, 'The kiln is hot.', {}, { [binding]: there });

    expect(recall_with).toEqual({ [declaration]: there });
    expect(await bob.recall('kiln', recall_with)).toEqual(['The kiln is hot.']);
    expect([await bob.recall('kiln'), await bob.recall('kiln', { [declaration]: elsewhere })]).toEqual([
      [],
      [],
    ]);
    expect((await refusal(bob.call('get_memory', { memory_id }))).detail).toContain(
      JSON.stringify(recall_with),
    );
    expect(await outcome(cy.call('get_memory', { memory_id }))).toBe('not_found');
  });

  it('is ended by either side and by nobody else, stays in both ledgers, and can be made again', async () => {
    for (const side of [ann, bob]) {
      const { grant_id, memory_id } = await lend(ann, bob, 'The kiln is hot.');
      expect(
        await outcomes(...[cy, shared.server.admin].map((other) => other.call('revoke_grant', { grant_id }))),
      ).toEqual(['not_found', 'not_found']);
      expect(await bob.recall('kiln')).toEqual(['The kiln is hot.']);
      await side.call('revoke_grant', { grant_id });
      expect([await bob.recall('kiln'), await outcome(bob.call('get_memory', { memory_id }))]).toEqual([
        [],
        'not_found',
      ]);
    }
    const given = await ledger(ann, 'by_me');
    expect(given).toMatchObject([ann, bob].map(({ id }) => ({ status: 'revoked', revoked_by: id })));
    expect(await ledger(bob, 'with_me')).toEqual(given);
    expect([await ledger(ann, 'with_me'), await ledger(bob, 'by_me'), await ledger(cy, 'with_me')]).toEqual([
      [],
      [],
      [],
    ]);
    const { next_cursor: cursor } = await ann.call('list_grants', { limit: 1 });
    expect(await ann.call('list_grants', { cursor })).toEqual({ grants: [given[1]], next_cursor: null });
  });

  it('expires with nothing else happening', async () => {
    await lend(ann, bob, 'Lasting kiln.', {}, { expires_at: '2999-01-01' });
    await lend(ann, bob, 'Brief kiln.', {}, { expires_at: soon() });
    expect(await bob.recall('kiln')).toHaveLength(2);
    await eventually(async () => expect(await bob.recall('kiln')).toEqual(['Lasting kiln.']));
    expect(await ledger(bob, 'with_me')).toMatchObject([{ status: 'live' }, { status: 'expired' }]);
  });

  it('lies inert with the switch off, as do hand-offs, while revoking and own work go on', async () => {
    await lend(ann, bob, 'Lent kiln.');
    const { grant_id } = await lend(ann, bob, 'Revoked kiln.');
    const { recap_id } = await handOff(ann, bob, ['Glaze first.']);
    await bob.remember('Own kiln.');

    await switchSharing(shared.server, false);
    expect(
      await outcomes(
        share(ann, cy, { context_id: 'talk' }),
        handOff(ann, cy, ['Glaze first.']),
        ann.agent('Agent', { project_id: await ann.project(), share_with_owner: true }),
        ann.call('list_grantees'),
        bob.call('get_recap', { recap_id }),
        bob.call('accept_memories', { recap_id }),
        ann.call('revoke_grant', { grant_id }),
        ann.call('suggest_memories', { items: ['A note to myself.'] }),
      ),
    ).toEqual([...Array(6).fill('sharing_disabled'), 'ok', 'ok']);
    expect([await bob.recall('kiln'), await inbox(bob)]).toEqual([['Own kiln.'], []]);

    await switchSharing(shared.server, true);
    expect(await recalled(bob, 'kiln')).toEqual(['Lent kiln.', 'Own kiln.']);
    expect(await inbox(bob)).toHaveLength(1);
  });

  it('lists who can see a memory after it changes ring', async () => {
    const project_id = await ann.project();
    const { grant_id } = await share(ann, bob, { project_id });
    const { memory_id } = await ann.remember('The kiln is hot.');
    const move = async (args) => [
      (await ann.call('rescope_memory', { memory_id, ...args })).audience,
      await bob.recall('kiln', { task_id: 't', ...inProject(project_id) }),
    ];
    expect(await move({ owner_scope: 'project', ...inProject(project_id) })).toEqual([
      [{ user_id: bob.id, grant_id, recall_with: inProject(project_id) }],
      ['The kiln is hot.'],
    ]);
    expect(await move({ owner_scope: 'task', task_id: 't' })).toEqual([[], []]);
  });

  it('finds marked peers by their words, and people by a whole address', async () => {
    const description = 'Reviewer of Zanzibar pull requests';
    const marked = await ann.agent('Rex', { description, grantee: true });
    await ann.agent('Unmarked', { description });
    await change(ann, await ann.agent('Disabled', { description, grantee: true }), { disabled: true });
    const find = async (query) => (await bob.call('list_grantees', { query })).grantees;

    expect(await find('zanzibar reviewer')).toEqual([
      { user_id: marked.id, name: 'Rex', kind: 'agent', description },
    ]);
    expect(await find(ann.email)).toEqual([{ user_id: ann.id, name: 'Ann', kind: 'human' }]);
    expect([await find('@example.com'), await find('%')]).toEqual([[], []]);
  });

  it('changes no list, count or entity of one principal when another stores a name', async () => {
    await bob.remember('Mira tunes Postgres.');
    await lend(ann, bob, 'Mira owns the kiln.');
    await settled(bob);
    const sight = async () => [
      {
        ...(await bob.call('recall', { query: 'Mira Zorblat Postgres', reinforce: false })),
        recall_id: null,
      },
      ...(await Promise.all(['list_entities', 'list_memories', 'get_status'].map((verb) => bob.call(verb)))),
    ];
    const before = await sight();
    await ann.remember('MIRA moved Zorblat to PostgreSQL.');
    await lend(ann, cy, 'Zorblat calls Mira.');
    await ann.call('recall', { query: 'kiln' });

    expect(before[0].memories).toHaveLength(2);
    expect(await sight()).toEqual(before);
  });
});

describe('an agent made in a project', () => {
  it('writes there by default, and shows its owner only on request, through an ordinary grant', async () => {
    const project_id = await ann.project();
    const open = await ann.agent('Open', { project_id, share_with_owner: true });
    const closed = await ann.agent('Closed', { project_id, token_role: 'project_collaborator' });
    await open.remember('Open kiln.');
    await closed.remember('Closed kiln.');

    expect((await ann.call('get_project', { project_id })).members).toMatchObject([
      { user_id: open.id },
      { user_id: closed.id },
    ]);
    expect((await closed.call('whoami')).credential.project_ids).toEqual([project_id]);
    expect([await ann.recall('kiln', inProject(project_id)), await ann.recall('kiln')]).toEqual([
      ['Open kiln.'],
      [],
    ]);
    const [{ grant_id }] = await ledger(open, 'by_me');
    await open.call('revoke_grant', { grant_id });
    expect(await ann.recall('kiln', inProject(project_id))).toEqual([]);
  });

  it('is not made at all when the project or the grant is refused', async () => {
    const lead = await ann.agent('Lead', { roles: ['agent_manager'], token_role: 'owner' });
    const team = { project_id: await lead.project(), share_with_owner: true };
    expect(
      await outcomes(
        lead.agent('Worker', team),
        lead.agent('Worker', { share_with_owner: true }),
        lead.agent('Worker', { project_id: await ann.project() }),
      ),
    ).toEqual(['grantee_not_eligible', 'invalid_argument', 'not_found']);
    expect((await lead.call('list_principals')).principals).toHaveLength(1);
    await change(ann, lead, { grantee: true });
    expect(await outcome(lead.agent('Worker', team))).toBe('ok');
  });
});
