import type { Command } from 'commander';
import { createLog } from '#kernel';
import { folderCommand } from '../options.js';
import { namedRepository, repositoryAround } from '../repository.js';

interface McpOptions {
  dataDir?: string;
  port?: string;
  logLevel?: string;
  repository?: string | false;
  start: boolean;
}

async function declaredRepository(flag: McpOptions['repository']): Promise<string | undefined> {
  if (flag === false) return undefined;
  return flag === undefined ? repositoryAround(process.cwd()) : namedRepository(flag);
}

async function run({ repository: flag, start, ...flags }: McpOptions): Promise<void> {
  const settings = (await import('#settings')).loadSettings(process.env, flags);
  const { relayStdio } = await import('../bridge/relay.js');
  const { Upstream } = await import('../bridge/upstream.js');
  const log = createLog(settings.logLevel);
  await relayStdio(new Upstream({ settings, start, repository: await declaredRepository(flag), log }), log);
  // The client has gone: nobody is left to answer, whatever is still under way.
  process.exit(0);
}

export function mcp(program: Command): void {
  folderCommand(program, 'mcp')
    .description('serve MCP on stdin and stdout, starting the local server if none runs')
    .option('--repository <url|folder>', 'declare this repository, not the one that the bridge starts in')
    .option('--no-repository', 'declare no repository')
    .option('--no-start', 'never start a server')
    .option('--port <port>', 'the port of a server that the bridge starts (ENGRAM_PORT, 7077)')
    .option('--log-level <level>', 'for the log on stderr (ENGRAM_LOG_LEVEL, info)')
    .action(run);
}
