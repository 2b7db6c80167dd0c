import { settled } from '../support/eventually.js';
import { refusal } from '../support/person.js';
import { expectFaithfulRebuild } from '../support/rebuild.js';
import { inbox, inProject, outcome, outcomes, people } from '../teams/team.js';
import { best, team, useLibraryServer } from './library-server.js';
import { contract, declare, passages, read, save } from './library.js';

const shared = useLibraryServer();

describe('an article', () => {
  it('comes back as it was sent, to its author alone, and is saved once', async () => {
    const [ann, bob] = await people(shared.server, 'Ann', 'Bob');
    const content = '\uFEFF# Kiln\r\n\r\n<script>x</script> 窑 😀  \n';
    const saved = await save(ann, content);
    expect(await read(ann, saved)).toMatchObject({
      content,
      via: 'own',
      written_by: { token_id: ann.tokenId },
    });
    expect(await save(ann, content)).toMatchObject({ article_id: saved.article_id, duplicate: true });
    expect(await save(ann, content, { revises: saved.article_id })).toMatchObject({
      version: 1,
      duplicate: true,
    });

    const wording = async (article_id) =>
      (await refusal(read(bob, { article_id }))).detail.replace(article_id, '');
    expect(await wording(saved.article_id)).toBe(await wording('art_none'));
    expect(await outcome(read(shared.server.admin, saved))).toBe('not_found');
  });

  it('holds 2 MiB, and no more', async () => {
    const [ann] = await people(shared.server, 'Ann');
    const long = 'The kiln is hot. '.repeat(2 ** 17).slice(0, 2 ** 21 - 8);
    expect(await outcome(save(ann, `${long} Zorblat.`))).toBe('too_large');
    await save(ann, `${long} Zorblat`);
    expect(await passages(ann, 'Zorblat', { limit: 1 })).toEqual([expect.stringMatching(/Zorblat$/)]);
  });

  it('lets one of two racing revisions win, and keeps its history', async () => {
    const [ann] = await people(shared.server, 'Ann');
    const first = await save(ann, 'First.');
    const racing = await outcomes(
      ...['A.', 'B.'].map((text) => save(ann, text, { revises: first.article_id })),
    );
    expect(racing.toSorted()).toEqual(['conflict', 'ok']);

    const newest = await read(ann, first, { history: true });
    expect(newest.content).toBe(racing[0] === 'ok' ? 'A.' : 'B.');
    expect(newest.history.map(({ version }) => version)).toEqual([1, 2]);
    expect(await read(ann, first, { exact: true })).toMatchObject({
      content: 'First.',
      newest_id: newest.article_id,
    });
  });

  it('is published by an owner token, reaches everybody in its newest revision, and is taken back', async () => {
    const [ann, bob] = await people(shared.server, 'Ann', 'Bob');
    const restricted = await ann.withNewToken();
    const draft = await save(ann, 'Glazing costs a secret sum.');
    const { article_id } = await save(ann, 'Glazing takes a week.', { revises: draft.article_id });
    const publish = (by, verb = 'publish_article') => outcome(by.call(verb, { article_id }));
    const quiet = await ann.withNewToken({ role: 'owner', can_share: false });
    expect([await publish(restricted), await publish(quiet), await publish(bob)]).toEqual([
      'forbidden',
      'forbidden',
      'not_found',
    ]);
    expect(await publish(ann)).toBe('ok');

    const { memories } = await bob.call('recall', { query: 'glazing', include_articles: true });
    expect(memories).toMatchObject([
      { content: 'Glazing takes a week.', via: 'public', article_id, passage: 1 },
    ]);
    expect(await bob.recall('glazing')).toEqual([]);
    expect(await outcome(read(bob, draft, { exact: true }))).toBe('not_found');
    expect((await read(bob, draft, { history: true })).history).toHaveLength(1);

    await save(ann, 'Glazing takes a day.', { revises: article_id });
    expect(await passages(bob, 'glazing')).toEqual(['Glazing takes a day.']);
    expect(await publish(shared.server.admin, 'unpublish_article')).toBe('ok');
    expect(await passages(bob, 'glazing')).toEqual([]);
  });

  it('is found by words and by meaning, and listed newest first', async () => {
    const [ann] = await people(shared.server, 'Ann');
    for (const [title, text] of [
      ['Fleet', 'vehicle'],
      ['Kiln', 'It is hot.'],
      ['Clay', 'It is wet.'],
    ])
      await save(ann, text, { title });
    await settled(ann);
    const search = (args) => ann.call('search_articles', args);

    expect((await search({ query: 'kiln' })).articles).toMatchObject([
      { title: 'Kiln', excerpt: 'It is hot.' },
    ]);
    expect((await search({ query: 'automobile' })).articles).toMatchObject([{ title: 'Fleet' }]);
    const page = await search({ limit: 2 });
    const rest = await search({ cursor: page.next_cursor });
    expect([...page.articles, ...rest.articles].map(({ title }) => title)).toEqual(['Clay', 'Kiln', 'Fleet']);
  });
});

describe('imprints', () => {
  it("follow a member's revision, and tell the member nothing", async () => {
    const { ann, bob, project_id, brief } = await team(shared.server);
    const imprints = async () => (await ann.call('list_memories')).memories;
    const before = await imprints();
    expect(before.map(({ title, scope }) => [title, scope])).toEqual([
      ['Contract > Errors', 'project'],
      ['Contract > Tokens', 'project'],
    ]);

    await save(bob, contract('one day'), { revises: brief.article_id });
    const [tokens, errors] = await imprints();
    expect(errors).toEqual(before[0]);
    expect(tokens).toMatchObject({ revises: before[1].memory_id, article_id: brief.lineage_id });
    expect(await ann.recall('refresh tokens', best(project_id))).toEqual(['Refresh tokens last one day.']);
    expect(await bob.recall('refresh tokens', inProject(project_id))).toEqual([]);
    expect(JSON.stringify(await bob.call('audit_writes', { token_id: bob.tokenId }))).not.toContain('mem_');
  });

  it('stay forgotten, leave out credentials, and retire no memory', async () => {
    const [ann] = await people(shared.server, 'Ann');
    await ann.remember('Standup is at 9:00.');
    const key = `ghp_${'wJ4kT9xQ2m'.repeat(3)}Zr7Lp1`;
    const text = `# Standup\nStandup is at 10:00.\n# Clay\nIt is wet.\n# Key\nUse ${key} here.\n`;
    const { article_id } = await save(ann, text);
    const [clay] = (await ann.call('list_memories')).memories;
    await ann.call('forget_memory', { memory_id: clay.memory_id });
    await save(ann, `${text}# Glaze\nIt is blue.`, { revises: article_id });
    await settled(ann);

    expect(await ann.list()).toEqual(['It is blue.', 'Standup is at 10:00.', 'Standup is at 9:00.']);
    expect(await inbox(ann)).toEqual([]);
  });

  it('stay erased when their article is renamed, and the others take the new title', async () => {
    const [ann] = await people(shared.server, 'Ann');
    const text = '# Glaze\nIt is blue.\n# Clay\nIt is wet.';
    const { article_id } = await save(ann, text);
    const [clay, glaze] = (await ann.call('list_memories')).memories;
    await ann.call('erase_memory', { memory_id: clay.memory_id });
    await save(ann, text, { title: 'Pottery', revises: article_id });
    expect((await ann.call('list_memories')).memories).toMatchObject([
      { title: 'Pottery > Glaze', content: 'It is blue.', revises: glaze.memory_id },
    ]);
  });

  it('do not take with them a fact that their owner chose to remember', async () => {
    const { ann, bob, project_id, brief } = await team(shared.server);
    const fact = 'Refresh tokens last one hour.';
    await ann.remember(fact, inProject(project_id));
    await save(bob, contract('one day'), { revises: brief.article_id });
    expect((await ann.list()).filter((each) => each === fact)).toEqual([fact]);
  });

  it("keep a project's revisions from their owner's token that is pinned to another", async () => {
    const { ann, bob, project_id } = await team(shared.server);
    const other = await ann.project('Other');
    for (const [name, savedIn] of [['Zorblat'], ['Quuxley', other]]) {
      const plan = await save(ann, `# Kiln\nWho fires it, ${name[0]}?`, inProject(savedIn));
      await declare(ann, project_id, plan);
      await save(bob, `# Kiln\n${name} fires it.\n# Clay\n${name} digs it.`, { revises: plan.article_id });
      const found = async (id) => (await ann.withNewToken({ project_ids: [id] })).recall(name, inProject(id));
      expect(await found(project_id)).toEqual(
        expect.arrayContaining([`${name} fires it.`, `${name} digs it.`]),
      );
      expect((await found(other)).join()).not.toContain(name);
    }
  });

  it('make a conversation weigh more, and a recalled passage is not stored again', async () => {
    const { cy, project_id } = await team(shared.server);
    const say = async (context_id, content) =>
      (await cy.call('add_turns', { context_id, turns: [{ role: 'user', content }] })).memories;
    await save(cy, 'It is hot.', { title: 'Kiln', context_id: 'with' });
    expect((await cy.call('list_memories', { tier: 'working' })).memories).toMatchObject([
      { content: 'Saved the article "Kiln".', importance: 0.8, context_id: 'with' },
    ]);
    const [[plain], [weighted]] = [
      await say('without', 'We decided to use Redis.'),
      await say('with', 'We decided to use Kafka.'),
    ];
    expect([plain.importance, weighted.importance]).toEqual([0.6, 0.7]);

    const decision = 'We decided to answer errors with Problem Details.';
    expect(await passages(cy, 'errors', best(project_id))).toEqual([expect.stringContaining(decision)]);
    expect(await say('echo', decision)).toEqual([]);
  });
});

it('leaves read models that a rebuild gives again', () => expectFaithfulRebuild(shared.server));
