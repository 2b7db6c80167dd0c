import { createHash, randomUUID } from 'node:crypto';
import { dirname, join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { EngramClient, type AnswerOf, type ArgsOf, type VerbName } from '#client';
import { VERSION } from '#kernel';
import type { Settings } from '#settings';
import { announcedServer, settingsInUse } from '../bridge/local-server.js';
import { withBridgeLock } from '../bridge/turn.js';
import { configuredUrl, tokenFor } from '../connection.js';
import { Failure } from '../failure.js';
import { note, print, shellLine } from '../output.js';
import { ensureAgent, offerToShare, type AgentOptions } from './agent.js';
import { applyEdit, checkEdit, type FileEdit } from './client-file.js';
import { claudeSettingsFile, CLIENTS, thisMachine, type ClientName } from './clients.js';
import { bridgeArgs, hookArgs, type Launch } from './launch.js';
import { hookMerge, serverMerge } from './merge.js';
import { readConnection } from './saved-connection.js';
import { withClientToken } from './token.js';

/**
 * Starts the bridge as the client will, with a bare environment, and has it remember, recall and forget. The
 * probe lives in a task of its own, where no other recall can meet it. Gives the id of the forgotten probe.
 */
async function proveRoundTrip(launch: Launch): Promise<string> {
  const client = new Client({ name: 'engram-connect', version: VERSION });

  async function call<Name extends VerbName>(name: Name, args: ArgsOf<Name>): Promise<AnswerOf<Name>> {
    const result = await client.callTool({ name, arguments: { ...args } });
    if (result.isError) throw new Error((result.content as { text: string }[])[0].text);
    return result.structuredContent as AnswerOf<Name>;
  }

  try {
    // A write that names an unknown repository would leave a project behind.
    const args = [...launch.args, '--no-repository'];
    await client.connect(new StdioClientTransport({ ...launch, args, stderr: 'ignore' }));
    const task_id = `connect-${randomUUID()}`;
    // Erasing the probe also erases recorded queries that share a word with it, so it is one random word.
    const probe = `probe${randomUUID().replaceAll('-', '')}`;
    const { memory_id } = await call('remember', { content: probe, owner_scope: 'task', task_id });
    try {
      const { memories } = await call('recall', { query: probe, task_id, rings: ['task'], reinforce: false });
      if (!memories.some((memory) => memory.memory_id === memory_id)) {
        throw new Error('What was remembered was not recalled.');
      }
    } finally {
      await call('forget_memory', { memory_id });
    }
    return memory_id;
  } catch (error) {
    throw new Failure(
      `The round trip failed, so the client was not configured: ${(error as Error).message}\nRun "engram doctor".`,
    );
  } finally {
    await client.close();
  }
}

export interface ConnectOptions extends AgentOptions {
  dataDir?: string;
  print?: boolean;
  file?: string;
  hook?: boolean;
  agent?: string;
}

interface Plan {
  connectionFile: string;
  launch: Launch;
  edits: FileEdit[];
}

function checkFlags(name: ClientName, { hook, agent, project, repository, share }: ConnectOptions): void {
  if (hook && name !== 'claude-code') throw new Failure('--hook is for claude-code only. Leave it out.');
  if (agent === undefined && (project ?? repository ?? share) !== undefined) {
    throw new Failure('--project, --repository and --share describe an agent. Add --agent <name>.');
  }
}

/** Names the connection file. A printed entry gets its own, or printing would change who a live entry connects as. */
function connectionHash(file: string, { print, agent, project, repository }: ConnectOptions): string {
  const folder = agent !== undefined && project === undefined ? process.cwd() : undefined;
  const use = print ? JSON.stringify([file, configuredUrl(), agent, project, repository, folder]) : file;
  return createHash('sha256').update(use).digest('hex').slice(0, 8);
}

function planFor(name: ClientName, options: ConnectOptions, settings: Settings): Plan {
  const client = CLIENTS[name];
  const file = resolve(options.file ?? client.file(thisMachine()));
  const connectionFile = join(
    settings.dataDir,
    'connections',
    `${name}-${connectionHash(file, options)}.json`,
  );
  const launch = {
    command: process.execPath,
    args: [...bridgeArgs(settings), '--connection', connectionFile, ...(client.bridgeFlags ?? [])],
  };
  const edits = [{ file, merge: serverMerge(client, launch) }];
  if (options.hook) {
    const command = shellLine([process.execPath, ...hookArgs(settings.dataDir, connectionFile)]);
    edits.push({ file: claudeSettingsFile(thisMachine()), merge: hookMerge(command) });
  }
  return { connectionFile, launch, edits };
}

function deliver(edit: FileEdit, options: ConnectOptions): void {
  if (!options.print) return note(applyEdit(edit) ? `Wrote ${edit.file}` : `${edit.file} is up to date.`);
  note(`Add this to ${edit.file}:`);
  print(edit.merge('').trimEnd());
}

export async function runConnect(name: ClientName, options: ConnectOptions): Promise<void> {
  checkFlags(name, options);
  const settings = await settingsInUse(options.dataDir);
  const { connectionFile: file, launch, edits } = planFor(name, options, settings);
  if (!options.print) edits.forEach(checkEdit);

  const fixedUrl = configuredUrl();
  const url = fixedUrl ?? (await announcedServer(settings));
  const owner = new EngramClient({ url, token: await tokenFor(url, settings.dataDir) });
  const { user_id: me, name: myName } = await owner.call('whoami');

  // Two runs at once would each issue a token, and one of the two would be lost.
  const { agent, tokenId } = await withBridgeLock(dirname(file), async () => {
    const earlier = readConnection(file);
    const agent =
      options.agent === undefined ? undefined : await ensureAgent(owner, me, options.agent, options);
    const tokenId = await withClientToken(
      { owner, me, url, fixedUrl, name, agent, file, earlier },
      async () => {
        const memory_id = await proveRoundTrip(launch);
        // Only its own principal can erase a memory, so an agent's probe stays forgotten.
        if (!agent) await owner.call('erase_memory', { memory_id });
        note('Remembered, recalled and removed a test memory over MCP.');
        for (const edit of edits) deliver(edit, options);
      },
    );
    return { agent, tokenId };
  });

  const who = agent ? `the agent ${agent.name} (${agent.userId}) in ${agent.project.name}` : myName;
  note(`${name} connects as ${who}, with the restricted token ${tokenId}. Restart it to begin.`);
  if (agent) await offerToShare(owner, agent, options.share);
}
