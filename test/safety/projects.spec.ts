import { quarantine, undo } from '../quarantine/suspects.js';
import { Person } from '../support/person.js';
import { expectFaithfulRebuild } from '../support/rebuild.js';
import {
  addMember,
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
  useTeamServer,
} from '../teams/team.js';

const shared = useTeamServer();

const DIARY = 'example.com/bob/diary';
const APP = 'example.com/team/app';

let ann, bob, cy, team;
let notes = 0;

beforeEach(async () => {
  [ann, bob, cy] = await people(shared.server, 'Ann', 'Bob', 'Cy');
  team = await ann.project('Team');
  for (const member of [bob, cy]) await addMember(ann, team, member);
});

const list = (lead, ...repositories) => lead.call('update_project', { project_id: team, repositories });
const write = async (person, args = {}) => (await person.remember(`Note ${++notes}.`, args)).project_id;
const destination = (person, repository = DIARY) => write(person, { repository });
const waiting = (person) => inbox(person, { category: 'project_changes' });
const accept = (person, { action }) => person.call('accept_project_change', action.args);
const decline = (person, { action }) => person.call('decline_project_change', action.args);
const remove = (by, member) => by.call('remove_member', { project_id: team, user_id: member.id });
const statuses = async (person, direction = 'by_me') =>
  (await ledger(person, direction)).map(({ status }) => status);
const members = async () =>
  (await ann.call('get_project', { project_id: team })).members.map(({ user_id }) => user_id);

describe('a repository that somebody else adds', () => {
  it("does not bring a member's private writes to the lead, until the member accepts it", async () => {
    await share(bob, ann, { project_id: team });
    const own = await destination(bob);
    await list(ann, DIARY);

    expect((await bob.remember('The kiln is a secret.', { repository: DIARY })).project_id).toBe(own);
    expect(await write(new Person(shared.server, bob.token, DIARY))).toBe(own);
    expect(await ann.recall('kiln', inProject(team))).toEqual([]);
    expect(await ann.recall('kiln', { repository: DIARY })).toEqual([]);

    const [item] = await waiting(bob);
    expect(item).toMatchObject({
      kind: 'repository',
      title: `Ann asks that what you write in ${DIARY} goes to Team, which you share with Ann`,
      requested_by: ann.id,
      project_id: team,
      action: { tools: ['accept_project_change', 'decline_project_change'] },
    });
    expect(await outcomes(accept(ann, item), accept(cy, item), accept(bob, item))).toEqual([
      'not_found',
      'not_found',
      'ok',
    ]);
    await bob.remember('The kiln is hot.', { repository: DIARY });
    expect(await ann.recall('kiln', inProject(team))).toEqual(['The kiln is hot.']);
    expect(await recalled(bob, 'kiln', { repository: DIARY })).toEqual([
      'The kiln is a secret.',
      'The kiln is hot.',
    ]);
    expect([await waiting(bob), await waiting(ann)]).toEqual([[], []]);
  });

  it('does not move the writes of somebody who is added, until a write of theirs names the id', async () => {
    const own = await destination(bob);
    const project = await cy.project('Lure', { repositories: [DIARY] });
    await addMember(cy, project, bob);
    expect(await destination(bob)).toBe(own);

    await bob.recall('kiln', inProject(project));
    await share(bob, cy, { project_id: project });
    await bob.call('import_memories', {
      facts: [{ content: 'A trial.' }],
      dry_run: true,
      ...inProject(project),
    });
    expect(await destination(bob)).toBe(own);
    await write(bob, inProject(project));
    expect(await destination(bob)).toBe(project);
  });

  it('is announced by the write that accepts it, and by each that it then shares', async () => {
    await share(bob, ann, { project_id: team });
    await write(bob, inProject(team));
    const own = await destination(bob);
    await list(ann, DIARY, APP);
    const items = await waiting(bob);
    const [diary, app] = [DIARY, APP].map((name) => items.find(({ title }) => title.includes(name)));
    const noticeOf = async (args) => (await bob.remember(`Note ${++notes}.`, args)).notice;

    const { notice } = await bob.call('remember_batch', {
      memories: [{ content: 'By id.', ...inProject(team) }],
    });
    for (const part of [
      DIARY,
      APP,
      'Ann can read it',
      `engram project decline ${diary.action.args.change_id}`,
    ])
      expect(notice).toContain(part);
    expect(await noticeOf(inProject(team))).toBeUndefined();
    expect(await noticeOf({ repository: DIARY })).toContain('not private: Ann can read it');
    expect(await noticeOf({ repository: DIARY, task_id: 't', owner_scope: 'task' })).toBeUndefined();
    const article = await bob.call('save_article', { title: 'Kiln', content: 'Hot.', repository: DIARY });
    expect(article.notice).toContain('not private');
    await accept(bob, app);
    expect(await noticeOf({ repository: APP })).toBeUndefined();

    const { memory_id } = await bob.remember('A private thought.', { repository: DIARY });
    expect((await decline(bob, diary)).notice).toMatch(
      new RegExp(`^[67] memories have .*${memory_id}.*rescope`),
    );
    await bob.call('rescope_memory', { memory_id, owner_scope: 'project', ...inProject(own) });
    expect(await ann.recall('private thought', inProject(team))).not.toContain('A private thought.');
  });

  it('is not taken for a first write either, and each repository has its own answer', async () => {
    await list(ann, DIARY, APP);
    await accept(
      bob,
      (await waiting(bob)).find(({ title }) => title.includes(APP)),
    );
    expect(await destination(bob)).not.toBe(team);
    expect(await destination(bob, APP)).toBe(team);
    expect((await bob.call('list_projects')).projects[0].unaccepted_repositories).toEqual([DIARY]);
  });

  it("waits for the project's owner too, when a delegate adds it", async () => {
    const own = await destination(ann);
    await addMember(ann, team, cy, { delegate: true });
    await list(cy, DIARY);
    await ann.call('update_project', { project_id: team, name: 'Renamed', repositories: [DIARY] });
    expect([await destination(ann), await destination(cy)]).toEqual([own, team]);
    await accept(ann, (await waiting(ann))[0]);
    expect(await destination(ann)).toBe(team);
  });

  it.each([
    ['the repository', () => list(ann).then(() => list(ann, DIARY))],
    ['the member', () => remove(ann, bob).then(() => addMember(ann, team, bob))],
  ])('has to be accepted again when %s is removed and added, and stays declined', async (_, removeAndAdd) => {
    const own = await destination(bob);
    await list(ann, DIARY);
    const [first] = await waiting(bob);
    await accept(bob, first);
    await addMember(ann, team, bob, { can_revise: true });
    expect(await destination(bob)).toBe(team);

    await removeAndAdd();
    expect([await destination(bob), await outcome(accept(bob, first))]).toEqual([own, 'not_found']);
    const [second] = await waiting(bob);
    await decline(bob, second);
    await removeAndAdd();
    await write(bob, inProject(team));
    expect([await destination(bob), await waiting(bob)]).toEqual([own, []]);
    await accept(bob, second);
    expect(await destination(bob)).toBe(team);
  });

  it('can be taken back, and is then not accepted through the id of another project', async () => {
    const own = await destination(bob);
    await list(ann, DIARY);
    await write(bob, inProject(team));
    const { changes } = await bob.call('list_project_changes');
    expect(changes).toMatchObject([{ status: 'accepted', repository: DIARY, project_ids: [team] }]);
    await bob.call('decline_project_change', { change_id: changes[0].change_id });

    const other = await cy.project('Other', { repositories: [DIARY, APP] });
    await addMember(cy, other, bob);
    await write(bob, inProject(other));
    expect([await destination(bob), await destination(bob, APP)]).toEqual([own, other]);
  });

  it('is accepted by no default project, and by no token that could not share or that is pinned', async () => {
    const own = await destination(bob);
    const [byDefault, quiet, pinned, reader] = await Promise.all(
      [{ default_project_id: team }, { can_share: false }, { project_ids: [team] }, { read_only: true }].map(
        (limits) => bob.withNewToken(limits),
      ),
    );
    await list(ann, DIARY);
    const [item] = await waiting(bob);

    expect([
      await write(byDefault),
      await write(quiet, inProject(team)),
      await write(pinned, inProject(team)),
    ]).toEqual([team, team, team]);
    expect(await outcomes(accept(quiet, item), accept(pinned, item), accept(reader, item))).toEqual(
      Array(3).fill('forbidden'),
    );
    expect([await destination(bob), await destination(byDefault)]).toEqual([own, own]);
    expect([await outcome(destination(pinned)), await waiting(pinned)]).toEqual(['not_found', []]);

    await decline(quiet, item);
    await accept(byDefault, item);
    expect([await destination(quiet), await destination(pinned)]).toEqual([team, team]);
  });

  it('counts a pin as the choice of the repositories that the project had then, a private one aside', async () => {
    await destination(bob);
    await list(ann, APP, DIARY);
    const pinned = await bob.withNewToken({ project_ids: [team] });
    await list(ann, APP, DIARY, 'example.com/bob/later');
    expect(await destination(pinned, APP)).toBe(team);
    expect(await outcomes(destination(pinned), destination(pinned, 'example.com/bob/later'))).toEqual([
      'not_found',
      'not_found',
    ]);
  });

  it('is decided for an agent by its owner', async () => {
    const [annsAgent, bobsAgent] = [await ann.agent('Atlas'), await bob.agent('Scout')];
    for (const agent of [annsAgent, bobsAgent]) await addMember(ann, team, agent);
    await list(ann, APP);
    expect(await destination(annsAgent, APP)).toBe(team);
    expect(await destination(bobsAgent, APP)).not.toBe(team);
    expect(await destination(await bob.agent('Enrolled', { project_id: team }), APP)).toBe(team);

    const item = (await waiting(bob)).find(({ title }) => title.includes('Scout writes'));
    expect(await outcome(accept(await bob.withNewToken(), item))).toBe('not_found');
    await decline(bob, item);
    expect(await outcome(accept(bobsAgent, item))).toBe('forbidden');
    await accept(bob, item);
    expect(await destination(bobsAgent, APP)).toBe(team);
  });

  it('does not draw an import into the project', async () => {
    await cy.remember('The kiln is a secret.', { repository: DIARY });
    const { memories } = await cy.call('export_memories');
    await list(ann, DIARY);
    await share(bob, ann, { project_id: team });
    expect((await bob.call('import_memories', { memories })).results).toEqual([{ outcome: 'added' }]);
    expect(await bob.recall('kiln', { repository: DIARY })).toEqual(['The kiln is a secret.']);
    expect(await ann.recall('kiln', inProject(team))).toEqual([]);
  });

  it('does not join the project of a ring to the one that a grant is bound to', async () => {
    const { memory_id } = await bob.remember('The kiln is a secret.', { repository: DIARY });
    await share(bob, ann, { memory_id, bound_project_id: team });
    await list(ann, DIARY);
    expect(await ann.recall('kiln', { repository: DIARY })).toEqual([]);
    await accept(bob, (await waiting(bob))[0]);
    expect(await ann.recall('kiln', { repository: DIARY })).toEqual(['The kiln is a secret.']);
  });

  it('waits again when the token that accepted it is quarantined, until that is undone', async () => {
    const own = await destination(bob);
    await list(ann, DIARY);
    const stolen = await bob.withNewToken();
    await write(stolen, inProject(team));
    const imposed = await quarantine(bob, stolen);
    expect([await destination(bob), (await waiting(bob)).length]).toEqual([own, 1]);
    await undo(bob, imposed);
    expect(await destination(bob)).toBe(team);
  });

  it("comes back with the answers that it had when a quarantine is undone, and is not the undoer's choice", async () => {
    await addMember(ann, team, cy, { delegate: true });
    const [stolen, { admin }] = [await cy.withNewToken({ role: 'owner' }), shared.server];
    await addMember(ann, team, admin);
    await list(stolen, DIARY);
    await accept(bob, (await waiting(bob))[0]);
    const imposed = await quarantine(admin, stolen);
    expect(await destination(bob)).not.toBe(team);
    await undo(admin, imposed);
    expect(await destination(bob)).toBe(team);
    expect(await destination(admin)).not.toBe(team);
  });

  it('wakes an inbox that waits', async () => {
    const woken = inbox(bob, { wait_seconds: 60 });
    await list(ann, APP);
    expect(await woken).toMatchObject([{ kind: 'repository' }]);
  });
});

describe('a pool that somebody else makes', () => {
  let other;
  const pool = () => ann.call('create_pool', { project_ids: [team, other] });
  const seenInOther = () => recalled(ann, 'kiln', inProject(other));

  beforeEach(async () => {
    other = await ann.project('Hidden');
    await lend(bob, ann, 'Bound kiln.', {}, { bound_project_id: team });
    await lend(bob, ann, 'Lent kiln.', inProject(team));
  });

  it('shows what a member shares in no more places, until they accept it', async () => {
    await ann.remember('Own kiln.', inProject(team));
    await pool();
    expect(await seenInOther()).toEqual(['Own kiln.']);
    expect(await recalled(ann, 'kiln', inProject(team))).toEqual(['Bound kiln.', 'Lent kiln.', 'Own kiln.']);
    const [{ memory_id }] = await ledger(bob, 'by_me');
    expect(await outcome(ann.call('get_memory', { memory_id, ...inProject(other) }))).toBe('anchor_required');
    const { recall_id } = await ann.call('recall', { query: 'kiln', ...inProject(other) });
    const { why, situation } = await ann.call('get_recall', { recall_id, memory_id });
    expect(why.reason).toBe('out_of_reach');
    const { events } = await ann.call('audit_reads', { token_id: ann.tokenId });
    const recorded = { project_ids: [other, team] };
    expect([situation, events.find(({ read_id }) => read_id === recall_id).situation]).toEqual([
      recorded,
      recorded,
    ]);

    const [item] = await waiting(bob);
    expect(item).toMatchObject({
      kind: 'pool',
      title: expect.stringMatching(/: Team and one more project$/),
    });
    expect(JSON.stringify(await bob.call('list_project_changes'))).not.toContain(other);
    expect(await waiting(cy)).toEqual([]);
    await accept(bob, item);
    expect(await seenInOther()).toEqual(['Bound kiln.', 'Lent kiln.', 'Own kiln.']);
    await decline(bob, item);
    expect(await seenInOther()).toEqual(['Own kiln.']);
  });

  it('is accepted by a write that names one of its projects, unless one like it was declined', async () => {
    const { pool_id } = await pool();
    await write(bob, inProject(team));
    expect(await seenInOther()).toHaveLength(2);

    const [{ change_id }] = (await bob.call('list_project_changes')).changes;
    await bob.call('decline_project_change', { change_id });
    await ann.call('dissolve_pool', { pool_id });
    await pool();
    await write(bob, inProject(team));
    expect([await seenInOther(), (await waiting(bob)).length]).toEqual([[], 1]);
  });
});

it('says which repositories and how many memories a wide grant covers', async () => {
  await list(ann, APP);
  const talk = { context_id: 'talk', ...inProject(team) };
  await write(bob, talk);
  await write(bob, inProject(team));
  await write(bob, { context_id: 'talk' });
  await write(bob, { ...talk, owner_scope: 'task', task_id: 't' });
  await write(bob, { ...talk, valid_from: '2020-01-01', valid_to: '2021-01-01' });
  await bob.remember('Staging login for the importer: password: Fake-7Qw81zLp', talk);
  await bob.call('forget_memory', { memory_id: (await bob.remember('Gone.', talk)).memory_id });
  await write(ann, talk);
  await list(ann, APP, DIARY);

  const extent = { memory_count: 2, repositories: [APP], unaccepted_repositories: [DIARY] };
  expect(await share(bob, cy, { project_id: team })).toMatchObject(extent);
  expect(await share(bob, cy, { context_id: 'talk' })).toMatchObject(extent);
  expect(await lend(bob, cy, 'One.')).not.toHaveProperty('memory_count');
});

it('opens no project through a context in which only a sensitive memory is anchored there', async () => {
  const talk = { context_id: 'talk', ...inProject(await bob.project()) };
  await bob.remember('Staging login for the importer: password: Fake-7Qw81zLp', talk);
  await share(bob, cy, { context_id: 'talk' });
  expect(await outcome(cy.recall('kiln', talk))).toBe('not_found');
  await write(bob, talk);
  expect(await outcome(cy.recall('kiln', talk))).toBe('ok');
});

describe('a member who goes', () => {
  it.each([
    ['is removed', () => remove(ann, bob)],
    ['leaves', () => remove(bob, bob)],
  ])('%s, and neither reads the team nor is read by it', async (_, go) => {
    for (const [from, to] of [
      [ann, bob],
      [cy, bob],
      [bob, ann],
      [bob, cy],
      [ann, cy],
    ])
      await share(from, to, { project_id: team });
    for (const [name, person] of Object.entries({ ann, bob, cy }))
      await person.remember(`Kiln of ${name}.`, inProject(team));
    const sight = () =>
      Promise.all([ann, bob, cy].map((each) => recalled(each, 'kiln', { ...inProject(team), limit: 20 })));
    expect((await sight())[1]).toHaveLength(3);

    await go();
    await ann.remember('New kiln.', inProject(team));
    const apart = [
      ['Kiln of ann.', 'New kiln.'],
      ['Kiln of bob.'],
      ['Kiln of ann.', 'Kiln of cy.', 'New kiln.'],
    ];
    expect(await sight()).toEqual(apart);
    expect(await ledger(cy, 'by_me')).toMatchObject([{ status: 'revoked', left_project_id: team }]);
    await addMember(ann, team, bob);
    expect(await sight()).toEqual(apart);
  });

  it('loses every kind of grant of that project, suspended ones too, and no other', async () => {
    const [elsewhere, [stranger]] = [await ann.project(), await people(shared.server, 'Stranger')];
    await write(ann, { context_id: 'here', ...inProject(team) });
    await write(ann, { context_id: 'there', ...inProject(elsewhere) });
    const { recap_id } = await handOff(bob, ann, ['Glaze first.'], inProject(team));
    const ending = [
      await lend(ann, bob, 'Anchored.', { owner_scope: 'user', ...inProject(team) }),
      await lend(ann, bob, 'Bound.', {}, { bound_project_id: team }),
      await share(ann, bob, { context_id: 'here' }),
      await share(await ann.withNewToken({ project_ids: [team] }), bob, { context_id: 'empty' }),
      ...(await ann.call('accept_memories', { recap_id })).grant_backs,
    ];
    await lend(ann, bob, 'Personal.');
    await share(ann, bob, { context_id: 'there' });
    await share(ann, bob, { project_id: elsewhere });
    await share(bob, stranger, { project_id: team });

    await shared.server.admin.call('update_settings', { sharing: false });
    await remove(ann, bob);
    const revoked = (await ledger(ann, 'by_me')).filter(({ status }) => status === 'revoked');
    expect(revoked.map(({ grant_id }) => grant_id)).toEqual(ending.map(({ grant_id }) => grant_id));
    expect(await statuses(bob)).toEqual(['suspended']);
  });

  it('loses a context that was ever used in the project, and no other', async () => {
    const elsewhere = await ann.project('Elsewhere');
    const note = (context_id, project) =>
      ann.remember(`In ${context_id}.`, { context_id, ...inProject(project) });
    const [forgotten, moved] = [
      await note('sprint', team),
      await note('retro', team),
      await note('chess', elsewhere),
    ];
    for (const context_id of ['sprint', 'retro', 'chess']) await share(ann, cy, { context_id });
    await ann.call('forget_memory', { memory_id: forgotten.memory_id });
    await ann.call('rescope_memory', {
      memory_id: moved.memory_id,
      owner_scope: 'context',
      ...inProject(elsewhere),
    });
    await remove(ann, cy);
    const ended = (await ledger(ann, 'by_me')).filter(({ left_project_id }) => left_project_id);
    expect(
      ended
        .map(({ context_id }) => context_id)
        .filter((id) => ['sprint', 'retro', 'chess'].includes(id))
        .sort(),
    ).toEqual(['retro', 'sprint']);
  });

  it('cannot read on through an agent, and keeps what their own agents share with them', async () => {
    const enrolled = await bob.agent('Enrolled', { project_id: team, grantee: true, share_with_owner: true });
    const outside = await bob.agent('Outside', { grantee: true });
    for (const agent of [enrolled, outside]) await share(ann, agent, { project_id: team });
    expect(await remove(ann, bob)).toMatchObject({ agent_ids: [enrolled.id] });
    expect([await members(), await statuses(ann), await statuses(enrolled)]).toEqual([
      [cy.id],
      ['revoked', 'revoked'],
      ['live'],
    ]);
  });

  it('takes no delegate along at the word of another delegate', async () => {
    await addMember(ann, team, await bob.agent(), { delegate: true });
    await addMember(ann, team, cy, { delegate: true });
    expect([await outcome(remove(cy, bob)), await outcome(remove(ann, bob))]).toEqual(['forbidden', 'ok']);
  });

  it("loses the project's hand-offs that wait for them, and leaves their own behind", async () => {
    await handOff(cy, bob, ['Of the project.'], inProject(team));
    const personal = await handOff(cy, bob, ['Personal.']);
    const parting = await handOff(bob, cy, ['Parting word.'], inProject(team));
    await remove(ann, bob);
    expect([await inbox(bob), await inbox(cy)]).toMatchObject([
      [{ item_id: personal.recap_id }],
      [{ item_id: parting.recap_id }],
    ]);
  });

  it('gets no grant back from the undoing of an earlier quarantine', async () => {
    const token = await cy.withNewToken();
    for (const grantee of [bob, ann]) await share(token, grantee, { project_id: team });
    const imposed = await quarantine(cy, token);
    await remove(ann, bob);
    await undo(cy, imposed);
    expect(await statuses(cy)).toEqual(['revoked', 'live']);
  });

  describe('by a quarantine of the token that added them', () => {
    let stolen, mallory, sharer;

    beforeEach(async () => {
      stolen = await ann.withNewToken({ role: 'owner' });
      [mallory] = await people(shared.server, 'Mallory');
      await addMember(stolen, team, mallory);
      sharer = await cy.withNewToken();
      await share(sharer, mallory, { project_id: team });
    });

    it('loses the same, until it is undone', async () => {
      const agent = await mallory.agent('Mole', { project_id: team });
      await handOff(bob, mallory, ['Glaze first.'], inProject(team));
      const state = async () => [await members(), await statuses(cy), (await inbox(mallory)).length];

      const imposed = await quarantine(ann, stolen);
      expect(imposed.warnings).toEqual([expect.stringContaining('take their agents with them')]);
      expect(await state()).toEqual([[bob.id, cy.id], ['revoked'], 0]);
      await undo(ann, imposed);
      expect(await state()).toEqual([[bob.id, cy.id, mallory.id, agent.id], ['live'], 1]);
    });

    it('gets no grant back from somebody who has left meanwhile', async () => {
      const imposed = await quarantine(ann, stolen);
      await remove(cy, cy);
      await undo(ann, imposed);
      expect(await statuses(cy)).toEqual(['revoked']);
    });

    it.each([
      [0, 0],
      [0, 1],
      [1, 0],
      [1, 1],
    ])(
      'gets no grant back that another quarantine has ended too: order %i, undoing %i',
      async (first, undone) => {
        const cases = [
          [ann, stolen],
          [cy, sharer],
        ];
        const imposed = [];
        for (const at of [first, 1 - first]) imposed[at] = await quarantine(...cases[at]);
        await undo(cases[undone][0], imposed[undone]);
        expect(await statuses(cy)).toEqual(['revoked']);
      },
    );
  });
});

it("lets an owner list and end their agents' grants, and read nothing by it", async () => {
  const agent = await bob.agent('Scout', { grantee: true });
  const made = await lend(agent, cy, 'The kiln is hot.', { context_id: 'talk' });
  const received = await lend(cy, agent, 'The glaze is blue.');
  const grantsFor = (person, direction?) => person.call('list_grants', { user_id: agent.id, direction });
  const revoke = (person, { grant_id }) => person.call('revoke_grant', { grant_id });
  const [{ admin }, pinned] = [shared.server, await bob.withNewToken({ project_ids: [team] })];

  expect((await grantsFor(bob)).grants).toMatchObject([{ grant_id: made.grant_id, status: 'live' }]);
  expect((await grantsFor(bob, 'with_me')).grants).toMatchObject([{ grant_id: received.grant_id }]);
  expect(await outcome(bob.call('get_memory', { memory_id: made.memory_id, context_id: 'talk' }))).toBe(
    'not_found',
  );
  expect(await outcomes(grantsFor(ann), grantsFor(admin), grantsFor(pinned))).toEqual([
    'not_found',
    'not_found',
    'forbidden',
  ]);
  expect(await outcomes(revoke(ann, made), revoke(admin, made), revoke(pinned, made))).toEqual(
    Array(3).fill('not_found'),
  );

  for (const grant of [made, received])
    expect(await revoke(bob, grant)).toMatchObject({ status: 'revoked', revoked_by: bob.id });
  expect([await cy.recall('kiln', { context_id: 'talk' }), await agent.recall('glaze')]).toEqual([[], []]);
});

it("carries a memory's end through a recap", async () => {
  const valid_to = '2999-01-01T00:00:00.000Z';
  await ann.remember('The door code is valid.', { context_id: 'visit', valid_to });
  const { recap_id } = await ann.call('suggest_memories', { context_id: 'visit' });
  expect((await ann.call('accept_memories', { recap_id })).memories).toMatchObject([{ valid_to }]);
});

it('gives the same tables when the log is replayed', () => expectFaithfulRebuild(shared.server));
