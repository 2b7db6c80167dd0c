import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { team, useLibraryServer } from '../articles/library-server.js';
import { contract, declare, propose, read, review, save } from '../articles/library.js';
import { Sandbox } from '../cli/harness.js';
import { Person } from '../support/person.js';
import { expectFaithfulRebuild } from '../support/rebuild.js';
import { inProject, share, switchSharing } from '../teams/team.js';

const shared = useLibraryServer();

/** Each lifetime of a token that a recall gives, by passage or by imprint. */
async function lifetimes(person, project_id, args = {}) {
  const found = await person.recall('how long do refresh tokens last?', {
    include_articles: true,
    ...inProject(project_id),
    ...args,
  });
  return [...new Set(found.flatMap((content) => content.match(/(?<=tokens last )[a-z ]+/g) ?? []))].sort();
}

async function proposedRevision() {
  const members = await team(shared.server);
  const { cy, project_id, brief } = members;
  const draft = await save(cy, contract('one day'), inProject(project_id));
  expect(await lifetimes(cy, project_id)).toEqual(['one day', 'one hour']);
  const whileSaved = new Date().toISOString();
  const { proposal_id } = await propose(cy, project_id, draft, { revises: brief.article_id });
  return { ...members, draft, proposal_id, whileSaved };
}

const ENDINGS = {
  pending: () => undefined,
  rejected: ({ ann, proposal_id }) => review(ann, proposal_id, 'reject'),
  withdrawn: ({ cy, proposal_id }) => cy.call('withdraw_proposal', { proposal_id }),
};

describe('a proposed revision of the brief', () => {
  it.each(Object.keys(ENDINGS))(
    'that is %s is not recalled by its author, who finds it marked',
    async (status) => {
      const story = await proposedRevision();
      const { cy, project_id, brief, draft, proposal_id, whileSaved } = story;
      await ENDINGS[status](story);

      expect(await lifetimes(cy, project_id)).toEqual(['one hour']);
      expect(await lifetimes(cy, project_id, { valid_at: whileSaved })).toEqual(['one hour']);
      expect((await cy.call('get_project', { project_id })).brief.content).toBe(contract('one hour'));
      const mark = { draft: true, proposal: { proposal_id, project_id, status } };
      expect(await read(cy, draft)).toMatchObject({ content: contract('one day'), ...mark });
      const { articles } = await cy.call('search_articles', { query: 'refresh tokens last one day' });
      expect(articles).toMatchObject([{ article_id: brief.article_id }, mark]);
      expect(articles[0]).not.toHaveProperty('draft');
    },
  );

  it('stays out of recall when it is revised or published, and out of a grant over the project', async () => {
    const { bob, cy, dee, project_id, draft } = await proposedRevision();
    await switchSharing(shared.server, true);
    await share(cy, bob, { project_id });
    expect(await lifetimes(bob, project_id)).toEqual(['one hour']);

    await save(cy, contract('one week'), { revises: draft.article_id });
    await cy.call('publish_article', { article_id: draft.article_id });
    expect(await lifetimes(cy, project_id)).toEqual(['one hour']);
    expect(await lifetimes(dee)).toEqual(['one week']);
    expect(Object.keys(await read(dee, draft))).not.toEqual(expect.arrayContaining(['draft']));
    await cy.call('unpublish_article', { article_id: draft.article_id });
  });

  it('that is approved is recalled as the brief, and only until the brief moves on', async () => {
    const { ann, cy, project_id, proposal_id } = await proposedRevision();
    const { result_id } = await review(ann, proposal_id);
    expect(await lifetimes(cy, project_id)).toEqual(['one day']);
    await save(ann, contract('one year'), { revises: result_id });
    expect(await lifetimes(cy, project_id)).toEqual(['one year']);
  });

  it('is still a draft after an export and an import, also of the earlier format', async () => {
    const { ann, cy, proposal_id } = await proposedRevision();
    await review(ann, proposal_id, 'reject');
    async function importedBy(revisions) {
      const person = await shared.server.user();
      await person.call('import_articles', { revisions: revisions.map(({ projects, ...record }) => record) });
      return person;
    }
    const exportOf = async (person) => (await person.call('export_articles')).revisions;
    const second = await importedBy((await exportOf(cy)).map(({ draft, ...record }) => record));
    const third = await importedBy(await exportOf(second));

    expect([await lifetimes(second), await lifetimes(third)]).toEqual([[], []]);
    expect(await lifetimes(await importedBy(await exportOf(ann)))).toEqual(['one hour']);
  });
});

describe('a proposed addition', () => {
  const GLAZING =
    '# Glazing\n\nGlazing takes a week.\n\n# Firing\n\nFiring takes a day.\n\n# Drying\n\nDrying takes a month.';

  async function proposedAddition(before = (cy) => cy) {
    const members = await team(shared.server);
    const { cy, project_id } = members;
    const draft = await save(cy, GLAZING, { title: 'Kiln', ...inProject(project_id) });
    await before(cy);
    const { proposal_id } = await propose(cy, project_id, draft);
    const recalled = () => cy.recall('glazing', { include_articles: true, ...inProject(project_id) });
    return { ...members, draft, proposal_id, recalled };
  }

  it('comes back once approved, less the imprints that its author had got rid of', async () => {
    const { ann, cy, draft, proposal_id, recalled } = await proposedAddition(async (cy) => {
      const { memories } = await cy.call('list_memories');
      const imprint = (word) => ({
        memory_id: memories.find(({ content }) => content.includes(word)).memory_id,
      });
      await cy.call('forget_memory', imprint('Firing'));
      await cy.call('erase_memory', imprint('Drying'));
    });
    expect([await recalled(), await cy.list()]).toEqual([[], []]);

    await review(ann, proposal_id);
    expect(await cy.list()).toEqual(['Glazing takes a week.']);
    expect(await recalled()).toHaveLength(2);
    expect(await read(cy, draft)).not.toHaveProperty('draft');
  });

  it('that was rejected is recalled only while another project declares it', async () => {
    const { ann, cy, draft, proposal_id, recalled } = await proposedAddition();
    await review(ann, proposal_id, 'reject');
    expect(await recalled()).toEqual([]);

    const own = await cy.project('Own');
    await declare(cy, own, draft);
    const anchors = (await cy.call('list_memories')).memories.map(({ project_id }) => project_id);
    expect(anchors).toEqual([own, own, own]);
    await cy.call('undeclare_article', { project_id: own, article_id: draft.article_id });
    expect([await recalled(), await cy.list()]).toEqual([[], []]);
  });

  it('leaves recall again when a quarantine reopens it, and returns when that is undone', async () => {
    const { ann, cy, proposal_id, recalled } = await proposedAddition();
    const stolen = await ann.withNewToken();
    await review(stolen, proposal_id);
    expect(await cy.list()).toHaveLength(3);

    const { quarantine_id } = await ann.call('quarantine_token', { token_id: stolen.tokenId });
    expect([await recalled(), await cy.list()]).toEqual([[], []]);
    await ann.call('undo_quarantine', { quarantine_id });
    expect(await cy.list()).toHaveLength(3);
  });
});

it('withholds the proposals that an earlier release stored, from the first recall on', async () => {
  const folder = new URL('../fixtures/format-1/', import.meta.url);
  const { tokens } = JSON.parse(await readFile(new URL('expected.json', folder), 'utf8'));
  const box = new Sandbox();
  try {
    await box.run(['restore', fileURLToPath(new URL('backup.gz', folder))]);
    const bob = new Person(await box.serve(), tokens.bob);
    const found = await bob.recall('cards prices parcels vouchers', { include_articles: true, limit: 50 });
    expect(found).toContain('Vouchers expire yearly.');
    expect(found.join()).not.toMatch(/on delivery|are secret|by pigeon/);
  } finally {
    await box.dispose();
  }
});

it('leaves read models that a rebuild gives again', () => expectFaithfulRebuild(shared.server));
