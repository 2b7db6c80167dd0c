import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as TransportV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const INFO = { name: 'test', version: '1' };

export const MCP_CLIENTS = {
  v1: () => [new ClientV1(INFO), TransportV1],
  v2: () => [new Client(INFO), StreamableHTTPClientTransport],
  'v2, negotiating': () => [
    new Client(INFO, { versionNegotiation: { mode: 'auto' } }),
    StreamableHTTPClientTransport,
  ],
};

const opened = [];
afterEach(() => Promise.all(opened.splice(0).map((client) => client.close())));

/** An official MCP client with a person's token. `call` gives a tool's answer, or throws its refusal. */
export async function connectMcp(person, library = 'v2, negotiating', path = '/mcp') {
  const [client, Transport] = MCP_CLIENTS[library]();
  const requestInit = { headers: { authorization: `Bearer ${person.token}` }, redirect: 'error' };
  await client.connect(new Transport(new URL(person.server.url + path), { requestInit }));
  opened.push(client);
  const call = async (name, args = {}) => {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: args });
    if (!isError) return structuredContent;
    throw Object.assign(new Error(content[0].text), { code: /\[(\w+)\]/.exec(content[0].text)[1] });
  };
  return { client, call };
}
