import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as StdioClientTransportV1 } from '@modelcontextprotocol/sdk/client/stdio.js';

export type ClientKind = 'v1' | 'v2' | 'v2 negotiating';

export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
}

const INFO = { name: 'engram-tests', version: '1.0.0' };

async function open(kind: ClientKind, launch: Launch) {
  const parameters = { ...launch, stderr: 'ignore' as const };
  if (kind === 'v1') {
    const [client, transport] = [new ClientV1(INFO), new StdioClientTransportV1(parameters)];
    await client.connect(transport);
    return { client, transport };
  }
  const client = new Client(INFO, kind === 'v2' ? {} : { versionNegotiation: { mode: 'auto' } });
  const transport = new StdioClientTransport(parameters);
  await client.connect(transport);
  return { client, transport };
}

/** An official MCP client, talking to a bridge process of its own. */
export async function connectAgent(kind: ClientKind, launch: Launch) {
  const { client, transport } = await open(kind, launch);

  async function call(name: string, args: Record<string, unknown> = {}) {
    const result = await client.callTool({ name, arguments: args });
    const [{ text }] = result.content as { text: string }[];
    if (result.isError) throw new Error(text);
    return JSON.parse(text);
  }

  async function recall(query: string): Promise<string[]> {
    const { memories } = await call('recall', { query });
    return memories.map(({ content }: { content: string }) => content);
  }

  return { client, pid: transport.pid as number, call, recall };
}

export type Agent = Awaited<ReturnType<typeof connectAgent>>;
