import { dataDirFrom } from '#kernel';
import { serverUrl, tokenFor, type Connection, type ConnectionOptions } from '../connection.js';
import { Warning, explain } from '../failure.js';
import { checkDataFolder, checkNode, checkSettings } from './machine.js';
import {
  checkBridgeToken,
  checkDatabase,
  checkEmbeddings,
  checkMcp,
  checkServer,
  checkToken,
} from './server.js';

export interface Finding {
  name: string;
  status: 'ok' | 'warned' | 'failed' | 'skipped';
  detail: string;
}

/** Runs every check that can be run. A check says what it found, or throws the cause and the cure. */
export async function examine(options: ConnectionOptions): Promise<Finding[]> {
  const dataDir = dataDirFrom(process.env, options.dataDir);
  const findings: Finding[] = [];

  async function check(
    name: string,
    look: () => string | Promise<string>,
    whyNot?: string,
  ): Promise<boolean> {
    try {
      findings.push({ name, status: whyNot ? 'skipped' : 'ok', detail: whyNot ?? (await look()) });
      return !whyNot;
    } catch (error) {
      findings.push({
        name,
        status: error instanceof Warning ? 'warned' : 'failed',
        detail: explain(error).replaceAll('\n', ' '),
      });
      return false;
    }
  }

  const remote = process.env.ENGRAM_URL && process.env.ENGRAM_TOKEN;
  const folderUnused = remote ? 'Not used with ENGRAM_URL and ENGRAM_TOKEN.' : undefined;
  await check('node', () => checkNode(process.versions.node));
  await check('settings', () => checkSettings(options));
  await check('data folder', () => checkDataFolder(dataDir), folderUnused);

  const connection: Connection = { url: '', token: '' };
  const serverAnswers = await check('server', async () => {
    connection.url = await serverUrl(options);
    return checkServer(connection.url, remote ? undefined : dataDir);
  });
  const noServer = serverAnswers ? undefined : 'Needs the server.';

  const tokenWorks = await check(
    'token',
    async () => {
      connection.token = await tokenFor(connection.url, dataDir);
      return checkToken(connection, dataDir);
    },
    noServer,
  );
  const noToken = noServer ?? (tokenWorks ? undefined : 'Needs a working token.');

  await check(
    'database',
    () => checkDatabase(connection.url, tokenWorks ? connection.token : undefined),
    noServer,
  );
  await check('embeddings', () => checkEmbeddings(connection), noToken);
  await check('mcp', () => checkMcp(connection), noToken);
  const bridgeUnused = process.env.ENGRAM_TOKEN ? 'Not used with ENGRAM_TOKEN.' : undefined;
  await check('bridge token', () => checkBridgeToken(connection.url, dataDir), bridgeUnused ?? noServer);
  return findings;
}
