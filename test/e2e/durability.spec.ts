import { useServer } from '../support/server.js';

const shared = useServer();

async function everyMemoryOf(person) {
  const memories = [];
  for (let cursor; cursor !== null;) {
    const page = await person.call('list_memories', { status: 'any', limit: 200, cursor });
    memories.push(...page.memories);
    cursor = page.next_cursor;
  }
  return memories;
}

it('keeps 50 concurrent writes and the last recall through a clean restart', async () => {
  const person = await shared.server.user();
  await Promise.all(Array.from({ length: 50 }, (_, index) => person.remember(`Fact w${index}.`)));
  await person.call('recall', { query: 'w7', limit: 1 });
  expect(await shared.server.stop()).toBe(0);
  await shared.server.resume();

  const memories = await everyMemoryOf(person);
  expect(memories).toHaveLength(50);
  expect(memories.filter(({ recall_count }) => recall_count > 0)).toMatchObject([{ content: 'Fact w7.' }]);
});

it('loses no answered write, and keeps no half of a batch, when killed amid concurrent writes', async () => {
  const person = await shared.server.user();
  const answered = [];
  for (const killAfter of [40, 200]) {
    let killed;
    const keepWriting = async (writer) => {
      for (let turn = 0; turn < 500; turn++) {
        const memories = ['first', 'second'].map((half) => ({
          content: `${killAfter}/${writer}/${turn} ${half}`,
        }));
        await person.call('remember_batch', { memories });
        answered.push(...memories.map(({ content }) => content));
        if (answered.length >= killAfter) killed ??= shared.server.stop('SIGKILL');
      }
    };
    const outcomes = await Promise.allSettled(Array.from({ length: 12 }, (_, writer) => keepWriting(writer)));
    expect(outcomes.map(({ reason }) => reason?.code)).toEqual(Array(12).fill('unreachable'));
    await killed;
    await shared.server.resume();
  }

  const stored = (await everyMemoryOf(person)).map(({ content }) => content);
  expect(stored).toEqual(expect.arrayContaining(answered));
  expect(stored.filter((text) => text.endsWith('first'))).toHaveLength(stored.length / 2);
});

it('gives the same answers after the read models are dropped and replayed', async () => {
  const lead = await shared.server.user('Lead', ['agent_manager']);
  const agent = await lead.agent();
  const situation = { repository: 'git.example.com/team/checkout', context_id: 'c', task_id: 't' };
  const first = { idempotency_key: 'k', ...situation };
  const brief = await agent.remember('Checkout is maintained by Mira Okafor.', first);
  const kept = await agent.remember('Mira Okafor works from Lisbon.', {
    ...situation,
    owner_scope: 'task',
    entities: ['Portugal'],
  });
  await agent.remember('Checkout scratch.', { ...situation, owner_scope: 'task' });
  for (const task_id of ['t', 'u'])
    await agent.call('lend_to_task', { task_id, memory_ids: [brief.memory_id] });
  await agent.call('recall', { query: 'Checkout', ...situation });
  await agent.call('close_task', { task_id: 't', keep: [kept.memory_id], owner_scope: 'project' });
  await agent.call('rescope_memory', { memory_id: brief.memory_id, owner_scope: 'user', context_id: 'z' });
  await lead.call('rotate_token', { token_id: (await lead.withNewToken()).tokenId });

  const answers = async () => [
    await everyMemoryOf(agent),
    {
      ...(await agent.call('recall', { query: 'Who maintains Checkout?', reinforce: false, ...situation })),
      recall_id: 0,
    },
    await agent.remember(brief.content, first),
    await agent.call('list_projects'),
    await lead.call('list_tokens'),
    await lead.call('list_principals'),
  ];
  const live = await answers();
  expect(live[1].memories).toHaveLength(2);

  await shared.server.stop();
  await shared.server.inDatabase(async (query) => {
    const log = JSON.stringify(await query('SELECT body FROM events'));
    for (const text of ['Okafor', 'Portugal', 'example.com', agent.token]) expect(log).not.toContain(text);
    await query('DROP SCHEMA engram_read CASCADE');
  });
  await shared.server.resume();
  expect(await answers()).toEqual(live);
});
