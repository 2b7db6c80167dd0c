import { adminTokenFile, dataDirFrom } from '#kernel';
import type { Settings } from '#settings';
import { ENTRY_FILE } from './entry.js';
import { shellLine } from './output.js';

/**
 * MCP clients pass on little of the environment, so the bridge is told everything in its arguments. A database
 * URL holds a password and is not printed; without it the bridge would start a server on the wrong database.
 */
const bridgeArgs = ({ dataDir, databaseUrl, port }: Settings): string[] => [
  ...[ENTRY_FILE, 'mcp', '--data-dir', dataDir],
  ...(databaseUrl ? ['--no-start'] : ['--port', String(port)]),
];

/** What the first start prints. It holds no token: this text often ends up in a log. */
export function welcome(settings: Settings, url: string): string {
  const { dataDir } = settings;
  const bridge = { command: process.execPath, args: bridgeArgs(settings) };
  const folderFlag = dataDir === dataDirFrom({}) ? [] : ['--data-dir', dataDir];
  const engram = (...words: string[]): string => shellLine(['node', ENTRY_FILE, ...words, ...folderFlag]);

  return `Engram is listening on ${url}

Data folder:           ${dataDir}
Administrator's token: ${adminTokenFile(dataDir)}
API reference:         ${url}/docs

1. Connect an agent. Paste this into your MCP client's configuration:

${JSON.stringify({ mcpServers: { engram: bridge } }, null, 2)}

   For Claude Code, run:

   ${shellLine(['claude', 'mcp', 'add', '--scope', 'user', 'engram', '--', bridge.command, ...bridge.args])}

2. Or try it from another terminal:

   ${engram('remember', 'We deploy on Tuesdays.')}
   ${engram('recall', 'When do we deploy?')}

3. If something does not work:

   ${engram('doctor')}
`;
}
