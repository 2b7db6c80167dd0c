import { connectMcp, MCP_CLIENTS } from '../support/mcp.js';
import { Person, refusal } from '../support/person.js';
import { useServer } from '../support/server.js';

const shared = useServer();

describe.each(Object.keys(MCP_CLIENTS))('the %s client', (library) => {
  it('makes the round trip, and gets what REST gives', async () => {
    const person = await shared.server.user();
    const { client, call } = await connectMcp(person, library, library === 'v1' ? '/mcp/' : '/mcp');
    const { memory_id } = await call('remember', { content: 'We chose PostgreSQL for its JSONB support.' });

    expect((await call('recall', { query: 'JSONB' })).memories).toMatchObject([{ memory_id, via: 'own' }]);
    const opened = await client.callTool({ name: 'get_memory', arguments: { memory_id } });
    expect(opened.structuredContent).toEqual(await person.call('get_memory', { memory_id }));
    expect(JSON.parse(opened.content[0].text)).toEqual(opened.structuredContent);
    expect(client.getInstructions()).toContain('owner_scope');
  });

  it('reads a refusal as a tool error', async () => {
    const { call } = await connectMcp(await shared.server.admin.agent(), library);
    expect((await refusal(call('remember', { content: 'Unplaced.' }))).detail).toMatch(
      /^Error executing tool remember: \[anchor_required\] An agent/,
    );
  });

  it('cannot connect with a wrong token', async () => {
    await expect(connectMcp(new Person(shared.server, 'wrong'), library)).rejects.toThrow();
  });
});

it('speaks both protocol revisions', async () => {
  const revisionOf = async (library) =>
    (await connectMcp(shared.server.admin, library)).client.getNegotiatedProtocolVersion();
  expect([await revisionOf('v2'), await revisionOf('v2, negotiating')]).toEqual(['2025-11-25', '2026-07-28']);
});

it('reads numbers, flags and lists that arrive as strings', async () => {
  const { call } = await connectMcp(await shared.server.user());
  const stored = [];
  for (const day of ['Monday', 'Tuesday', 'Friday', 'Sunday'])
    stored.push(await call('remember', { content: `Mira deploys on ${day}.` }));

  const args = {
    entity_ids: JSON.stringify(stored[0].entity_ids),
    limit: '3',
    reinforce: 'false',
    query: '',
    rings: null,
  };
  expect((await call('recall', args)).memories).toHaveLength(3);
  expect((await refusal(call('recall', { ...args, limit: 'three' }))).detail).toContain(
    'limit must be a whole number',
  );
});

it('lists plain, annotated tools, and only those that the token may call', async () => {
  const toolsOf = async (person) => (await (await connectMcp(person)).client.listTools()).tools;
  const tools = await toolsOf(shared.server.admin);

  expect(JSON.stringify(tools)).not.toMatch(/\$ref|anyOf|oneOf|allOf/);
  for (const { inputSchema, description } of tools) {
    expect(inputSchema.type).toBe('object');
    expect(description.length).toBeGreaterThan(20);
    for (const property of Object.values(inputSchema.properties)) {
      expect(property.type === 'array' ? property.items.type : property.type).toEqual(expect.any(String));
    }
  }
  const annotations = Object.fromEntries(tools.map((tool) => [tool.name, tool.annotations]));
  expect(annotations).toMatchObject({
    recall: { readOnlyHint: true, openWorldHint: false },
    remember: { readOnlyHint: false, destructiveHint: false },
    close_task: { destructiveHint: true },
  });
  const forReader = await toolsOf(await shared.server.admin.withNewToken({ read_only: true }));
  expect(forReader).toEqual(tools.filter((tool) => tool.annotations.readOnlyHint));
});

it('serves a call that carries a session id which it never issued', async () => {
  const response = await fetch(`${shared.server.url}/mcp`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${shared.server.admin.token}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      'mcp-protocol-version': '2025-11-25',
      'mcp-session-id': 'from-before-a-restart',
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'whoami' } }),
  });
  expect(await response.text()).toContain(shared.server.admin.id);
});
