import {
  handOff,
  inbox,
  inProject,
  ledger,
  lend,
  outcome,
  outcomes,
  pagesOf,
  people,
  useTeamServer,
} from './team.js';

const shared = useTeamServer();

let ann, bob, cy;
beforeEach(async () => {
  [ann, bob, cy] = await people(shared.server, 'Ann', 'Bob', 'Cy');
});

describe('recaps', () => {
  const statuses = async (person, recap_id) =>
    (await person.call('get_recap', { recap_id })).items.map(({ status }) => status);

  it('waits in the inbox of its receiver alone, and is not recalled', async () => {
    const { recap_id } = await handOff(ann, bob, ['The kiln is hot.'], { task_ref: 'Firing' });
    const waiting = await inbox(bob);

    expect(waiting).toMatchObject([
      {
        kind: 'hand_off',
        requested_by: ann.id,
        title: expect.stringContaining('Firing'),
        action: { args: { recap_id } },
      },
    ]);
    expect(await inbox(bob, { category: 'approvals,memory' })).toEqual(waiting);
    expect([await inbox(bob, { category: 'approvals' }), await inbox(ann), await inbox(cy)]).toEqual([
      [],
      [],
      [],
    ]);
    expect([await bob.recall('kiln'), await ann.recall('kiln')]).toEqual([[], []]);
    expect(
      await outcomes(
        ...[ann, bob, cy, shared.server.admin].map((each) => each.call('get_recap', { recap_id })),
        ...[ann, cy].map((each) => each.call('accept_memories', { recap_id })),
        inbox(bob, { category: 'memories' }),
      ),
    ).toEqual(['ok', 'ok', 'not_found', 'not_found', 'forbidden', 'not_found', 'invalid_argument']);
  });

  it('holds at most 200 items', async () => {
    const items = Array.from({ length: 201 }, (_, at) => `Shelf ${at} is full.`);
    expect(await outcome(handOff(ann, bob, items))).toBe('too_large');
    const { recap_id } = await handOff(ann, bob, items.slice(1));
    expect((await bob.call('accept_memories', { recap_id })).grant_backs).toHaveLength(200);
  });

  it("gathers the caller's own notes by kind, pointing at evidence that stays hidden", async () => {
    const notes = {
      decision: 'We chose stoneware.',
      fact: 'The kiln holds forty pots.',
      change: 'The firing moved to Friday.',
      open_question: 'Who buys the glaze?',
    };
    const task = { owner_scope: 'task', task_id: 't' };
    const ids = [];
    for (const note of Object.values(notes).reverse())
      ids.unshift((await ann.remember(note, task)).memory_id);
    await ann.remember('Another task.', { ...task, task_id: 'u' });
    await lend(cy, ann, 'Borrowed.', { task_id: 't' });

    const { recap_id } = await handOff(ann, bob, undefined, { task_id: 't' });
    expect((await bob.call('get_recap', { recap_id })).items).toMatchObject(
      Object.entries(notes).map(([category, content], at) => ({ category, content, evidence: [ids[at]] })),
    );
    await bob.call('accept_memories', { recap_id });
    expect(await outcome(bob.call('get_memory', { memory_id: ids[0], task_id: 't' }))).toBe('not_found');
    expect(await outcome(handOff(ann, bob, undefined, { task_id: 'unused' }))).toBe('invalid_argument');
  });

  it('is decided item by item, for good, and granted back to a sender that is not marked', async () => {
    const agent = await ann.agent();
    const project = inProject(await agent.project());
    const { recap_id, memory_ids } = await handOff(
      agent,
      bob,
      ['Good kiln.', 'Bad kiln.', 'Other kiln.'],
      project,
    );
    const [good, bad, other] = memory_ids;
    const review = (decisions) => bob.call('review_recap', { recap_id, ...decisions });

    const first = await review({ accept: [good], reject: [bad] });
    expect(first).toMatchObject({
      memories: [
        { memory_id: good, owner_user_id: bob.id, scope: 'project', provenance: { suggested_by: agent.id } },
      ],
      grant_backs: [{ memory_id: good, grantee_user_id: agent.id, status: 'live' }],
    });
    expect(await review({ accept: [good], reject: [bad] })).toEqual(first);
    expect(await outcome(review({ accept: [other, bad] }))).toBe('conflict');
    expect(await statuses(agent, recap_id)).toEqual(['accepted', 'rejected', 'pending']);
    expect([
      await bob.recall('kiln', project),
      await agent.recall('kiln', project),
      await bob.recall('kiln'),
    ]).toEqual([['Good kiln.'], ['Good kiln.'], []]);

    await bob.call('revoke_grant', { grant_id: first.grant_backs[0].grant_id });
    await review({ accept: [good] });
    expect(await agent.recall('kiln', project)).toEqual([]);
  });

  it('goes to the user ring unless the receiver chooses another, and grants nothing back to oneself', async () => {
    const accept = async (author, args) => {
      const { recap_id } = await handOff(author, bob, ['The kiln is hot.']);
      return bob.call('accept_memories', { recap_id, ...args });
    };
    expect(await accept(bob, {})).toMatchObject({ memories: [{ scope: 'user' }], grant_backs: [] });
    expect(await accept(ann, { owner_scope: 'context', context_id: 'talk' })).toMatchObject({
      memories: [{ scope: 'context' }],
      grant_backs: [{ recall_with: { context_id: 'talk' } }],
    });
  });

  it('is withdrawn by its sender alone, as far as it is pending', async () => {
    const { recap_id, memory_ids } = await handOff(ann, bob, ['Kept kiln.', 'Mistaken kiln.']);
    await bob.call('review_recap', { recap_id, accept: [memory_ids[0]] });
    const withdraw = (person, args = {}) => outcome(person.call('withdraw_recap', { recap_id, ...args }));

    expect([await withdraw(cy), await withdraw(ann, { memory_ids }), await withdraw(ann)]).toEqual([
      'not_found',
      'conflict',
      'ok',
    ]);
    expect(await statuses(bob, recap_id)).toEqual(['accepted', 'withdrawn']);
    expect(JSON.stringify(await bob.call('get_recap', { recap_id }))).not.toContain('Mistaken');
    expect([await bob.list(), await inbox(bob)]).toEqual([['Kept kiln.'], []]);
  });

  it('lets one of two racing decisions win', async () => {
    const { recap_id, memory_ids } = await handOff(ann, bob, ['The kiln is hot.']);
    const results = await outcomes(
      bob.call('review_recap', { recap_id, accept: memory_ids }),
      ann.call('withdraw_recap', { recap_id, memory_ids }),
    );
    expect(results.toSorted()).toEqual(['conflict', 'ok']);
    expect(await bob.list()).toHaveLength(results[0] === 'ok' ? 1 : 0);
  });
});

describe('what a hand-off or an ended grant gives away', () => {
  it('is never a private memory that happens to say the same', async () => {
    const secret = await bob.remember('The kiln is hot.', { title: 'Private' });
    const accept = async () =>
      bob.call('accept_memories', { recap_id: (await handOff(ann, bob, [secret.content])).recap_id });
    const [first, again] = [await accept(), await accept()];

    expect(again.memories).toEqual(first.memories);
    expect(
      await outcomes(
        ...[first.memories[0], secret].map(({ memory_id }) => ann.call('get_memory', { memory_id })),
      ),
    ).toEqual(['ok', 'not_found']);
  });

  it('is not where the memory has gone since', async () => {
    const pinned = await bob.withNewToken({ project_ids: [await bob.project()] });
    const { grant_id, memory_id } = await lend(ann, bob, 'The kiln is hot.');
    await ann.call('revoke_grant', { grant_id });
    const before = await ledger(pinned, 'with_me');
    await ann.call('rescope_memory', {
      memory_id,
      owner_scope: 'project',
      ...inProject(await ann.project()),
    });

    expect(before).toHaveLength(1);
    expect(await ledger(pinned, 'with_me')).toEqual(before);
  });
});

it.each([
  ['list_inbox', 'items', {}],
  ['list_recaps', 'recaps', { direction: 'to_me' }],
])('%s pages oldest first', async (verb, field, args) => {
  const ids = [];
  for (const item of ['Glaze first.', 'Fire twice.', 'Cool slowly.'])
    ids.push((await handOff(ann, bob, [item])).recap_id);

  const pages = await pagesOf(bob, verb, field, args);
  expect(pages.map((page) => page.map((each) => each.recap_id ?? each.action.args.recap_id))).toEqual([
    ids.slice(0, 2),
    ids.slice(2),
  ]);
});
