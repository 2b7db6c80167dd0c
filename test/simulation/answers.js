import { deepStrictEqual } from 'node:assert';
import { isDraftFor, knownProjectsOf, mayRevise, roleIn, viaOf } from './article-model.js';
import { isSensitive } from './model.js';

const withoutUndefined = (value) => JSON.parse(JSON.stringify(value ?? null));

export const same = (actual, expected) =>
  deepStrictEqual(withoutUndefined(actual), withoutUndefined(expected));

const sorted = (items) => Array.from(items, (item) => JSON.stringify(item)).sort();

export const sameSet = (actual, expected) => deepStrictEqual(sorted(actual), sorted(expected));

export const idsOf = (things) => things.map(({ id }) => id);

/** `repository_header` is no argument: it is sent as the connection's repository. */
export const declaring = ({ task, context, project, repository }) => ({
  task_id: task,
  context_id: context,
  active_project_id: project?.id,
  [repository?.isInHeader ? 'repository_header' : 'repository']: repository?.spelling,
});

/** Follows the cursor to the end, and gives the whole list. */
export const allPages = (verb, field) => async (client, args) => {
  const items = [];
  let cursor;
  do {
    const page = await client.call(verb, { ...args, limit: 15, cursor });
    items.push(...page[field]);
    cursor = page.next_cursor;
  } while (cursor);
  return items;
};

const answered = (memory) => ({
  id: memory.memory_id,
  content: memory.content,
  place: [memory.scope, memory.task_id, memory.context_id, memory.project_id],
  owner: memory.owner_user_id,
  current: memory.status === 'current',
  sensitive: Boolean(memory.sensitive),
  via: memory.via,
  lentTo: (memory.lent_to_task_ids ?? []).toSorted(),
});

const modelled = (reader, memory) => ({
  id: memory.id,
  content: memory.content,
  place: [memory.ring, memory.task, memory.context, memory.project?.id],
  owner: memory.owner.id,
  current: memory.current,
  sensitive: isSensitive(memory),
  via: memory.owner === reader ? 'own' : 'shared',
  lentTo: memory.owner === reader ? [...memory.lentTo].sort() : [],
});

export const sameMemories = (token, actual, expected) =>
  sameSet(
    actual.map(answered),
    expected.map((memory) => modelled(token.principal, memory)),
  );

export const sameProjects = (actual, expected) =>
  sameSet(
    actual.map((each) => [
      each.project_id,
      each.owner_user_id,
      each.repositories ?? [],
      Boolean(each.implicit),
    ]),
    expected.map((each) => [each.id, each.owner.id, each.repositories, Boolean(each.isImplicit)]),
  );

export const sameArticles = (world, token, actual, revisions) =>
  sameSet(
    actual.map((each) => ({
      revision: [each.article_id, each.version, each.author_user_id],
      standing: [each.owner_user_id, each.via, each.can_revise, Boolean(each.published), Boolean(each.draft)],
      declared: (each.declared_in ?? []).map(({ project_id, role }) => `${project_id} ${role}`).sort(),
    })),
    revisions.map(({ id, version, author, article }) => ({
      revision: [id, version, author.id],
      standing: [
        article.owner.id,
        viaOf(world, token, article),
        mayRevise(world, token, article),
        Boolean(article.published),
        isDraftFor(world, token, article),
      ],
      declared: knownProjectsOf(world, token, article)
        .map((project) => `${project.id} ${roleIn(project, article)}`)
        .sort(),
    })),
  );

export const sameProposal = (answer, { id, status, proposer, draft, target, result }) =>
  same(
    [
      answer.proposal_id,
      answer.status,
      answer.proposer_user_id,
      answer.article_id,
      answer.revises,
      answer.result_id,
    ],
    [id, status, proposer.id, draft.id, target?.id, result?.id],
  );
