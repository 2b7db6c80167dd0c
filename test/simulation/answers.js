import { deepStrictEqual } from 'node:assert';

const withoutUndefined = (value) => JSON.parse(JSON.stringify(value ?? null));

export const same = (actual, expected) =>
  deepStrictEqual(withoutUndefined(actual), withoutUndefined(expected));

const sorted = (items) => Array.from(items, (item) => JSON.stringify(item)).sort();

export const sameSet = (actual, expected) => deepStrictEqual(sorted(actual), sorted(expected));

export const idsOf = (things) => things.map(({ id }) => id);

export const declaring = ({ task, context, project }) => ({
  task_id: task,
  context_id: context,
  active_project_id: project?.id,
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
  via: memory.via,
  lentTo: (memory.lent_to_task_ids ?? []).toSorted(),
});

const modelled = (reader, memory) => ({
  id: memory.id,
  content: memory.content,
  place: [memory.ring, memory.task, memory.context, memory.project?.id],
  owner: memory.owner.id,
  current: memory.current,
  via: memory.owner === reader ? 'own' : 'shared',
  lentTo: memory.owner === reader ? [...memory.lentTo].sort() : [],
});

export const sameMemories = (token, actual, expected) =>
  sameSet(
    actual.map(answered),
    expected.map((memory) => modelled(token.principal, memory)),
  );
