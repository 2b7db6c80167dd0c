import { useServer } from '../support/server.js';

const shared = useServer();

const FACT = 'The customer pays by invoice.';
const [THEIRS, ANOTHER] = [{ context_id: 'customer-17' }, { context_id: 'customer-18' }];

/** Each way in which a person stores a fact, given a situation and perhaps a ring. */
const WRITES = {
  remember: (person, args) => person.remember(FACT, args),
  remember_batch: (person, args) => person.call('remember_batch', { memories: [{ content: FACT, ...args }] }),
  import_memories: (person, args) => person.call('import_memories', { facts: [{ content: FACT }], ...args }),
  close_task: async (person, { owner_scope, ...situation }) => {
    const { memory_id } = await person.remember(FACT, { ...situation, owner_scope: 'task', task_id: 't' });
    await person.call('close_task', { task_id: 't', keep: [memory_id], owner_scope });
  },
};

describe.each(Object.entries(WRITES))("a person's %s in a context", (_, write) => {
  it('stays in that context, even within one project', async () => {
    const person = await shared.server.user();
    const project = { active_project_id: await person.project() };
    await write(person, THEIRS);
    await write(person, { ...THEIRS, ...project });
    expect(await person.recall('invoice', { ...ANOTHER, ...project })).toEqual([]);
    expect(await person.recall('invoice', THEIRS)).toContain(FACT);
  });

  it('holds everywhere if it asks to', async () => {
    const person = await shared.server.user();
    await write(person, { ...THEIRS, owner_scope: 'user' });
    expect(await person.recall('invoice', ANOTHER)).toEqual([FACT]);
  });
});
