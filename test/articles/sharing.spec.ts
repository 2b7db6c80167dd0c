import { settled } from '../support/eventually.js';
import { expectFaithfulRebuild } from '../support/rebuild.js';
import { addMember, inProject, outcome, outcomes, people } from '../teams/team.js';
import { best, team, useLibraryServer } from './library-server.js';
import { contract, declare, passages, read, save } from './library.js';

const shared = useLibraryServer();

describe('a declared article', () => {
  it('is read by members in its newest revision, for as long as they are members and it is declared', async () => {
    const { ann, bob, cy, dee, project_id, brief } = await team(shared.server);
    const revise = (by) => outcome(save(by, contract('one day'), { revises: brief.article_id }));
    const quiet = await bob.withNewToken({ can_share: false });
    expect([await revise(dee), await revise(cy), await revise(quiet), await revise(bob)]).toEqual([
      'not_found',
      'forbidden',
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

it('leaves read models that a rebuild gives again', () => expectFaithfulRebuild(shared.server));
