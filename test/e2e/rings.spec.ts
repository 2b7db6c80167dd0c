import { codeOf, Person, refusal } from '../support/person.js';
import { useServer } from '../support/server.js';

const shared = useServer();
const REPOSITORY = 'git@git.example.com:team/checkout.git';

describe('reach', () => {
  it('opens each ring to its own anchor only', async () => {
    const person = await shared.server.user();
    const project = await person.project();
    const everything = { task_id: 't', context_id: 'c', active_project_id: project };
    for (const ring of ['task', 'context', 'project', 'user']) {
      await person.remember(`deploy ${ring}`, { owner_scope: ring, ...everything });
    }
    const reached = async (situation) =>
      (await person.recall('deploy', situation)).map((text) => text.slice(7)).sort();

    expect(await reached({})).toEqual(['user']);
    expect(await reached({ active_project_id: project })).toEqual(['project', 'user']);
    expect(await reached({ context_id: 'c' })).toEqual(['context', 'user']);
    expect(await reached({ task_id: 't' })).toEqual(['task', 'user']);
    expect(await reached({ task_id: 'c', context_id: 't' })).toEqual(['user']);
    expect(await reached(everything)).toEqual(['context', 'project', 'task', 'user']);
    expect(await reached({ ...everything, rings: ['task', 'project'] })).toEqual(['project', 'task']);
    expect(await person.list()).toHaveLength(4);
  });

  it('says what to declare for own matches that are out of reach', async () => {
    const person = await shared.server.user();
    await person.remember('The staging cluster runs in Frankfurt.', {
      owner_scope: 'context',
      context_id: 'infra',
    });

    const { memories, elsewhere } = await person.call('recall', { query: 'staging cluster' });
    expect(memories).toEqual([]);
    expect(elsewhere).toMatchObject({ count: 1, declare: [{ context_id: 'infra', count: 1 }] });
    expect(await person.call('recall', { query: 'sourdough' })).not.toHaveProperty('elsewhere');
    expect(await person.call('recall', { query: 'staging', context_id: 'infra' })).not.toHaveProperty(
      'elsewhere',
    );
  });

  it("answers for another's memory or project exactly as for none, even to an administrator", async () => {
    const { admin } = shared.server;
    const person = await shared.server.user();
    const project = await person.project();
    const { memory_id } = await person.remember('The vault code is Zorblat.');
    const probes = [
      [memory_id, (id) => admin.call('get_memory', { memory_id: id })],
      [memory_id, (id) => admin.call('rescope_memory', { memory_id: id, owner_scope: 'user' })],
      [memory_id, (id) => admin.call('lend_to_task', { task_id: 't', memory_ids: [id] })],
      [memory_id, (id) => admin.call('close_task', { task_id: 't', keep: [id] })],
      [project, (id) => admin.recall('vault', { active_project_id: id })],
      [project, (id) => admin.remember('Mine now.', { active_project_id: id })],
      [project, (id) => admin.project('Child', { parent_id: id })],
      [project, (id) => admin.call('get_project', { project_id: id })],
    ];
    for (const [id, probe] of probes) {
      const [hidden, missing] = [await refusal(probe(id)), await refusal(probe('nothing'))];
      expect(hidden).toEqual({ code: 'not_found', detail: missing.detail.replace('nothing', id) });
    }
    expect(await admin.call('recall', { query: 'Zorblat' })).toEqual({
      memories: [],
      entity_ids: [],
      recall_id: expect.any(String),
    });
    expect((await person.call('get_memory', { memory_id })).content).toContain('Zorblat');
  });
});

describe('the default ring', () => {
  it('is the context, else the project, else user, for a human', async () => {
    const person = await shared.server.user();
    const active_project_id = await person.project();
    expect((await person.remember('One.', { context_id: 'c', active_project_id })).scope).toBe('context');
    expect((await person.remember('Two.', { task_id: 't', active_project_id })).scope).toBe('project');
    expect((await person.remember('Three.', { task_id: 't' })).scope).toBe('user');
  });

  it('is the context, else the project, else a refusal, for an agent', async () => {
    const agent = await shared.server.admin.agent();
    const active_project_id = await agent.project();
    expect((await agent.remember('One.', { context_id: 'c', active_project_id })).scope).toBe('context');
    expect((await agent.remember('Two.', { task_id: 't', active_project_id })).scope).toBe('project');
    expect((await agent.remember('Three.', { owner_scope: 'user' })).scope).toBe('user');
    expect(await refusal(agent.remember('Four.', { task_id: 't' }))).toEqual({
      code: 'anchor_required',
      detail: expect.stringMatching(/context_id.*active_project_id.*owner_scope "user"/),
    });
  });

  it.each(['task', 'context', 'project'])(
    'is never a fallback for a %s ring that lacks its anchor',
    async (ring) => {
      expect(await codeOf(shared.server.admin.remember('One.', { owner_scope: ring }))).toBe(
        'anchor_required',
      );
    },
  );
});

describe('repositories', () => {
  it('get a private project from a write, and never from a read or a refused write', async () => {
    const person = await shared.server.user();
    expect((await person.call('recall', { query: 'tests', repository: REPOSITORY })).notice).toContain(
      'none was declared',
    );
    await refusal(person.remember('No.', { repository: REPOSITORY, owner_scope: 'task' }));
    expect((await person.call('list_projects')).projects).toEqual([]);

    await person.remember('Run the tests with make.', {
      repository: 'https://me:s3cret@git.example.com/Team/checkout',
    });
    expect(await person.recall('tests', { repository: REPOSITORY })).toHaveLength(1);
    expect((await person.call('list_projects')).projects).toMatchObject([
      { name: 'checkout', repositories: ['git.example.com/team/checkout'] },
    ]);
    expect(await (await shared.server.user()).recall('tests', { repository: REPOSITORY })).toEqual([]);
  });

  it('send writes to a project that was created on purpose, and reads to both', async () => {
    const person = await shared.server.user();
    await person.remember('Old tests use make.', { repository: REPOSITORY });
    const project = await person.project('Checkout', { repositories: [REPOSITORY] });

    expect((await person.remember('New tests use jest.', { repository: REPOSITORY })).project_id).toBe(
      project,
    );
    expect(await person.recall('tests', { repository: REPOSITORY })).toHaveLength(2);
    expect(await codeOf(person.project('Again', { repositories: [REPOSITORY] }))).toBe('conflict');
  });

  it("come from the call, else the token's default project, else the connection", async () => {
    const person = await shared.server.user();
    const [declared, fallback] = [await person.project(), await person.project()];
    const connected = new Person(shared.server, person.token, REPOSITORY);
    const defaulted = new Person(
      shared.server,
      (await person.withNewToken({ default_project_id: fallback })).token,
      REPOSITORY,
    );

    expect((await defaulted.remember('One.', { active_project_id: declared })).project_id).toBe(declared);
    expect((await defaulted.remember('Two.')).project_id).toBe(fallback);
    expect(await connected.remember('I like tea.', { owner_scope: 'user' })).not.toHaveProperty('project_id');
    await connected.remember('Tests use make.');
    expect(await person.recall('tests', { repository: REPOSITORY })).toHaveLength(1);
    expect(
      await codeOf(person.recall('tests', { repository: REPOSITORY, active_project_id: declared })),
    ).toBe('invalid_argument');
  });
});

describe('changing a ring', () => {
  it('moves the memory at once and keeps its anchors', async () => {
    const person = await shared.server.user();
    const { memory_id } = await person.remember('Use tabs.', { owner_scope: 'context', context_id: 'c' });
    expect(await person.recall('tabs')).toEqual([]);

    const widened = await person.call('rescope_memory', { memory_id, owner_scope: 'user' });
    expect(widened).toMatchObject({ memory_id, scope: 'user', context_id: 'c', audience: [] });
    expect(await person.recall('tabs')).toEqual(['Use tabs.']);

    expect(await codeOf(person.call('rescope_memory', { memory_id, owner_scope: 'task' }))).toBe(
      'anchor_required',
    );
    await person.call('rescope_memory', { memory_id, owner_scope: 'task', task_id: 't' });
    expect(await person.recall('tabs')).toEqual([]);
  });

  it('refuses to make two of one memory', async () => {
    const person = await shared.server.user();
    const wide = await person.remember('Use tabs.', { owner_scope: 'user', context_id: 'c' });
    const { memory_id } = await person.remember('Use tabs.', { owner_scope: 'context', context_id: 'c' });
    expect(await refusal(person.call('rescope_memory', { memory_id, owner_scope: 'user' }))).toEqual({
      code: 'conflict',
      detail: expect.stringContaining(wide.memory_id),
    });
  });
});

describe('tasks', () => {
  const team = async () => {
    const agent = await shared.server.admin.agent();
    const brief = await agent.remember('cache brief', { context_id: 'plan' });
    const note = (content, task_id) => agent.remember(content, { owner_scope: 'task', task_id });
    return {
      agent,
      brief,
      finding: await note('cache finding', 'a'),
      scratch: await note('cache scratch', 'a'),
      other: await note('cache other', 'b'),
    };
  };

  it('see what is lent to them, and not each other', async () => {
    const { agent, brief } = await team();
    await agent.call('lend_to_task', { task_id: 'b', memory_ids: [brief.memory_id] });

    expect((await agent.recall('cache', { task_id: 'b', rings: ['task'] })).sort()).toEqual([
      'cache brief',
      'cache other',
    ]);
    expect((await agent.recall('cache', { task_id: 'a' })).sort()).toEqual([
      'cache finding',
      'cache scratch',
    ]);
    expect(await agent.recall('cache', { context_id: 'plan' })).toEqual(['cache brief']);
  });

  it('end their loans, promote what is kept and retire the rest', async () => {
    const { agent, brief, finding, scratch } = await team();
    for (const task_id of ['a', 'b'])
      await agent.call('lend_to_task', { task_id, memory_ids: [brief.memory_id] });

    expect(
      await agent.call('close_task', { task_id: 'a', keep: [finding.memory_id], context_id: 'plan' }),
    ).toMatchObject({
      kept: [{ memory_id: finding.memory_id, scope: 'context' }],
      retired: [scratch.memory_id],
      returned: [brief.memory_id],
    });
    expect(await agent.recall('cache', { task_id: 'a' })).toEqual([]);
    expect(await agent.recall('cache', { task_id: 'b' })).toHaveLength(2);
    expect((await agent.recall('cache', { context_id: 'plan' })).sort()).toEqual([
      'cache brief',
      'cache finding',
    ]);
    expect(await agent.list({ status: 'forgotten' })).toEqual(['cache scratch']);
    expect(await codeOf(agent.call('lend_to_task', { task_id: 'b', memory_ids: [scratch.memory_id] }))).toBe(
      'conflict',
    );
  });

  it('stay open when closing is refused', async () => {
    const { agent, finding, other } = await team();
    const close = (args) => codeOf(agent.call('close_task', { task_id: 'a', ...args }));

    expect(await close({ keep: [other.memory_id], owner_scope: 'user' })).toBe('conflict');
    expect(await close({ keep: [finding.memory_id] })).toBe('anchor_required');
    expect(await close({ keep: [finding.memory_id], owner_scope: 'task' })).toBe('invalid_argument');
    expect(await agent.recall('cache', { task_id: 'a' })).toHaveLength(2);
  });
});
