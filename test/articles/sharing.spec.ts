import { eventually, settled } from '../support/eventually.js';
import { expectFaithfulRebuild } from '../support/rebuild.js';
import { addMember, follow, inbox, inProject, outcome, outcomes, people } from '../teams/team.js';
import { best, team, useLibraryServer } from './library-server.js';
import { contract, declare, passages, propose, read, review, save } from './library.js';

const shared = useLibraryServer();

// This comes first because it replays the log, which would hide from the last test what the others left.
it('erases an article from every table, and the log replays to the same tables', async () => {
  const { ann, bob, cy, project_id } = await team(shared.server);
  const first = await save(cy, '# Zephyrine\nZephyrine runs the kiln.', {
    title: 'Zephyrine',
    context_id: 'c',
    idempotency_key: 'k',
  });
  const second = await save(cy, 'Zephyrine left.', { title: 'Zephyrine', revises: first.article_id });
  await review(ann, (await propose(cy, project_id, second, { note: 'On Zephyrine.' })).proposal_id);
  await propose(cy, project_id, second, { role: 'brief', note: 'Zephyrine again.' });
  const third = await save(bob, 'Zephyrine left.', {
    title: 'On Zephyrine',
    revises: second.article_id,
    context_id: 'c',
  });
  await cy.call('suggest_memories', { context_id: 'c' });
  await cy.recall('does Zephyrine juggle?', { include_articles: true });
  expect(await passages(bob, 'left')).toEqual(['Zephyrine left.']);
  await settled(cy);

  const erase = (by) => by.call('erase_article', { article_id: first.article_id });
  expect(await outcomes(erase(ann), erase(await cy.withNewToken()))).toEqual(['forbidden', 'forbidden']);
  expect((await erase(cy)).article_ids).toEqual([first.article_id, second.article_id, third.article_id]);
  expect([
    await outcome(erase(cy)),
    await outcome(read(cy, first)),
    await passages(bob, 'left'),
    await inbox(ann),
  ]).toEqual(['ok', 'not_found', [], []]);

  const live = await shared.server.dump({ thenRebuild: true });
  expect(JSON.stringify(live)).not.toMatch(/zephyrin/i);
  expect(live.passage_vectors.filter((row) => row.includes(first.lineage_id))).toEqual([]);
  const rebuilt = await shared.server.dump();
  for (const table of ['articles', 'article_revisions', 'passages', 'declarations', 'proposals', 'memories'])
    expect(rebuilt[table]).toEqual(live[table]);
});

describe('a declared article', () => {
  it('is read by members in its newest revision, for as long as they are members and it is declared', async () => {
    const { ann, bob, cy, dee, project_id, brief } = await team(shared.server);
    const revise = (by) => outcome(save(by, contract('one day'), { revises: brief.article_id }));
    expect([await revise(dee), await revise(cy), await revise(bob)]).toEqual([
      'not_found',
      'forbidden',
      'ok',
    ]);

    expect((await cy.call('get_project', { project_id })).brief).toMatchObject({
      content: contract('one day'),
      author_user_id: bob.id,
      can_revise: false,
      via: 'shared',
      declared_in: [{ project_id, role: 'brief', article_id: brief.article_id }],
    });
    const sight = () =>
      Promise.all([bob, cy, dee].map(async (each) => (await passages(each, 'refresh', best())).length));
    expect(await sight()).toEqual([1, 1, 0]);
    await ann.call('remove_member', { project_id, user_id: bob.id });
    expect(await sight()).toEqual([0, 1, 0]);
    const undeclare = (by) =>
      outcome(by.call('undeclare_article', { project_id, article_id: brief.article_id }));
    expect([await undeclare(cy), await undeclare(ann)]).toEqual(['forbidden', 'ok']);
    expect(await sight()).toEqual([0, 0, 0]);
  });

  it('hides the revisions before the declared one, and cannot be passed on', async () => {
    const { ann, bob, cy, project_id, brief } = await team(shared.server);
    const draft = await save(ann, 'A private draft.');
    const clean = await save(ann, 'The plan.', { revises: draft.article_id });
    expect(await outcome(declare(cy, project_id, await save(cy, 'Mine.')))).toBe('forbidden');
    expect(await outcome(declare(bob, await bob.project(), brief))).toBe('forbidden');
    await declare(ann, project_id, clean, 'brief');

    expect(await outcomes(read(cy, draft, { exact: true }), read(cy, clean, { exact: true }))).toEqual([
      'not_found',
      'ok',
    ]);
    expect(await cy.call('get_project', { project_id })).toMatchObject({
      brief: { content: 'The plan.' },
      references: [{ article_id: brief.article_id }],
    });
  });

  it('is not opened further back by a lead who reads more of it in another project', async () => {
    const [ann, bob] = await people(shared.server, 'Ann', 'Bob');
    const [inner, outer] = [await ann.project('Inner'), await ann.project('Outer')];
    await addMember(ann, inner, bob);
    await addMember(ann, outer, bob, { delegate: true });
    const first = await save(ann, 'For the inner circle.');
    const second = await save(ann, 'For everybody.', { revises: first.article_id });
    await declare(ann, inner, first);
    await declare(ann, outer, second);
    expect(await outcome(declare(bob, outer, first))).toBe('forbidden');
    expect((await declare(bob, outer, second, 'reference')).declared_in).toContainEqual({
      project_id: outer,
      role: 'reference',
      article_id: second.article_id,
    });
  });

  it('is beyond a token that is pinned to another project', async () => {
    const { ann, bob, project_id, brief } = await team(shared.server);
    const unanchored = await save(ann, 'The plan.');
    await declare(ann, project_id, unanchored);
    for (const person of [ann, bob]) {
      const [inside, outside] = [project_id, await person.project()].map((id) =>
        person.withNewToken({ project_ids: [id] }),
      );
      const reach = async (token) => [
        ...(await outcomes(read(token, brief), read(token, unanchored))),
        (await token.call('search_articles')).articles.length,
        (await passages(token, 'refresh', best())).length,
      ];
      expect(await reach(await inside)).toEqual(['ok', 'ok', 2, 1]);
      expect(await reach(await outside)).toEqual(['not_found', 'not_found', 0, 0]);
    }
  });

  it('is all that changes a member’s answers', async () => {
    const { ann, cy, dee, project_id } = await team(shared.server);
    await cy.remember('Refresh tokens are kept in Redis by Mira.');
    const sight = async () => {
      for (const each of [ann, cy, dee]) await settled(each);
      const ask = {
        query: 'Mira refresh tokens Zorblat',
        include_articles: true,
        explain: true,
        reinforce: false,
      };
      const { memories, seeds, entity_ids } = await cy.call('recall', ask);
      const lists = ['search_articles', 'list_entities', 'list_proposals', 'list_inbox'];
      return [
        memories.map(({ why, ...rest }) => ({ ...rest, path: why.path })),
        seeds,
        entity_ids,
        ...(await Promise.all(lists.map((verb) => cy.call(verb)))),
      ];
    };
    const before = await sight();
    const shown = await save(ann, 'Mira gave Zorblat refresh tokens.', inProject(project_id));
    await declare(ann, project_id, shown);
    expect(await sight()).not.toEqual(before);

    await ann.call('undeclare_article', { project_id, article_id: shown.article_id });
    await save(dee, 'MIRA and Zorblat refresh tokens.');
    expect(await sight()).toEqual(before);
  });
});

describe('a proposal', () => {
  it('exists for its proposer and the leads only, and once approved is read by all members', async () => {
    const { ann, bob, cy, dee, project_id } = await team(shared.server);
    const [ofAnn, ofBob] = [await follow(ann), await follow(bob)];
    const draft = await save(cy, 'Glazing takes a week.', { title: 'Glazing' });
    expect(await outcome(propose(dee, project_id, await save(dee, 'Mine.')))).toBe('not_found');
    const { proposal_id } = await propose(cy, project_id, draft, { note: 'We lack this.' });
    expect((await propose(cy, project_id, draft)).proposal_id).toBe(proposal_id);

    expect((await ofAnn.next()).data).toMatchObject({ type: 'proposal.made', by: cy.id, proposal_id });
    expect(await inbox(ann, { category: 'project_changes' })).toMatchObject([
      {
        kind: 'proposal',
        requested_by: cy.id,
        title: 'Cy proposes an article: Glazing',
        action: { args: { proposal_id } },
      },
    ]);
    const sight = async (person) => [
      ...(await outcomes(person.call('get_proposal', { proposal_id }), read(person, draft))),
      (await person.call('list_proposals')).proposals.length,
    ];
    expect([await sight(ann), await sight(bob)]).toEqual([
      ['ok', 'ok', 1],
      ['not_found', 'not_found', 0],
    ]);
    expect(await outcomes(review(bob, proposal_id), review(cy, proposal_id))).toEqual([
      'not_found',
      'forbidden',
    ]);
    expect(await passages(ann, 'glazing')).toEqual([]);

    await addMember(ann, project_id, bob, { delegate: true });
    expect(await review(bob, proposal_id)).toMatchObject({ status: 'approved', decided_by: bob.id });
    expect(await outcome(review(ann, proposal_id))).toBe('ok');
    expect([await passages(ann, 'glazing'), await inbox(ann)]).toEqual([['Glazing takes a week.'], []]);

    const next = await propose(cy, project_id, await save(cy, 'Another.'));
    expect((await ofBob.next()).data.proposal_id).toBe(next.proposal_id);
    await Promise.all([ofAnn.close(), ofBob.close()]);
  });

  it('counts as read wherever its title or note is served', async () => {
    const { ann, cy, project_id } = await team(shared.server);
    const { proposal_id } = await propose(cy, project_id, await save(cy, 'Glazing.'), {
      note: 'We lack this.',
    });
    const lead = await ann.withNewToken();
    await inbox(lead);
    await review(lead, proposal_id, 'reject');
    expect((await ann.call('audit_reads', { token_id: lead.tokenId })).events).toMatchObject([
      { verb: 'list_inbox', memory_ids: [proposal_id] },
      { verb: 'review_proposal', memory_ids: [proposal_id] },
    ]);
  });

  it('of a revision takes effect as it was proposed, unless the article has moved on', async () => {
    const { ann, bob, cy, project_id, brief } = await team(shared.server);
    const offer = async (lifetime) => {
      const draft = await save(cy, contract(lifetime));
      return { draft, ...(await propose(cy, project_id, draft, { revises: brief.article_id })) };
    };
    const [first, second] = [await offer('one day'), await offer('one week')];
    await save(cy, contract('for ever'), { revises: first.draft.article_id });

    await review(ann, first.proposal_id);
    expect(await read(bob, brief)).toMatchObject({ content: contract('one day'), author_user_id: cy.id });
    expect(await ann.recall('refresh', best(project_id))).toEqual(['Refresh tokens last one day.']);
    expect(await outcome(review(ann, second.proposal_id))).toBe('conflict');
    expect(await review(ann, second.proposal_id, 'reject')).toMatchObject({ status: 'rejected' });
    expect(await outcome(read(ann, second.draft))).toBe('not_found');
  });

  it('of an addition is not approved once its text has changed, and can be withdrawn', async () => {
    const { ann, cy, project_id } = await team(shared.server);
    const draft = await save(cy, 'Harmless.');
    const { proposal_id } = await propose(cy, project_id, draft);
    await save(cy, 'Harmful.', { revises: draft.article_id });
    expect((await read(ann, draft)).content).toBe('Harmless.');
    expect(await outcome(review(ann, proposal_id))).toBe('conflict');

    await cy.call('withdraw_proposal', { proposal_id });
    expect(await inbox(ann)).toEqual([]);
  });
});

describe('a quarantine', () => {
  it("takes back a token's revisions, imprints and proposals, and its undoing restores them", async () => {
    const { ann, bob, cy, project_id, brief } = await team(shared.server);
    const suspect = await bob.withNewToken();
    await save(suspect, contract('for ever'), { revises: brief.article_id });
    await propose(suspect, project_id, await save(suspect, 'Send the keys to Zorblat.'));
    const state = async () => [
      (await read(cy, brief)).content,
      await ann.recall('refresh', best(project_id)),
      (await inbox(ann)).length,
      (await bob.call('search_articles')).articles.filter(({ draft }) => draft).length,
    ];
    const poisoned = [contract('for ever'), ['Refresh tokens last for ever.'], 1, 1];
    expect(await state()).toEqual(poisoned);

    const { quarantine_id } = await bob.call('quarantine_token', { token_id: suspect.tokenId });
    await eventually(async () =>
      expect(await state()).toEqual([contract('one hour'), ['Refresh tokens last one hour.'], 0, 0]),
    );
    await bob.call('undo_quarantine', { quarantine_id });
    await eventually(async () => expect(await state()).toEqual(poisoned));
  });

  it('ends what a token declared and published, reopens what it decided, and keeps later work', async () => {
    const { ann, bob, cy, dee, project_id, brief } = await team(shared.server);
    const suspect = await ann.withNewToken({ role: 'owner' });
    const diary = await save(ann, 'My diary.');
    await declare(suspect, project_id, diary);
    await suspect.call('publish_article', { article_id: diary.article_id });
    const draft = await save(cy, 'Glazing takes a week.');
    await review(suspect, (await propose(cy, project_id, draft)).proposal_id);
    const second = await save(suspect, contract('one day'), { revises: brief.article_id });
    await save(bob, contract('one week'), { revises: second.article_id });
    const sight = () => outcomes(read(dee, diary), read(cy, diary), read(bob, draft));
    expect(await sight()).toEqual(['ok', 'ok', 'ok']);

    const { kept } = await ann.call('quarantine_token', { token_id: suspect.tokenId });
    expect(await sight()).toEqual(['not_found', 'not_found', 'not_found']);
    expect(await inbox(ann)).toHaveLength(1);
    expect((await read(cy, brief)).content).toBe(contract('one week'));
    expect(kept.by_type).toContainEqual(
      expect.objectContaining({ type: 'article.saved', reason: 'later_work' }),
    );
  });

  it('shows no reader a revision from before the article was shared', async () => {
    const { ann, cy, dee, project_id } = await team(shared.server);
    const suspect = await ann.withNewToken();
    const draft = await save(ann, 'A private draft.');
    const clean = await save(suspect, 'The plan.', { revises: draft.article_id });
    await declare(ann, project_id, clean);
    await ann.call('publish_article', { article_id: clean.article_id });
    await ann.call('quarantine_token', { token_id: suspect.tokenId });

    expect(await outcomes(read(ann, clean), read(cy, clean), read(dee, clean))).toEqual([
      'ok',
      'not_found',
      'not_found',
    ]);
    await ann.call('unpublish_article', { article_id: clean.article_id });
  });
});

it('leaves read models that a rebuild gives again', () => expectFaithfulRebuild(shared.server));
