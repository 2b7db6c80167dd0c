import type { Command } from 'commander';
import { dataDirFrom } from '#kernel';
import type { ConnectionOptions } from '../connection.js';
import { Failure } from '../failure.js';
import { dataDirOption } from '../options.js';
import { print } from '../output.js';

async function run(options: ConnectionOptions): Promise<void> {
  if (process.env.ENGRAM_URL)
    throw new Failure('Only the server of a data folder can be started, and ENGRAM_URL is set. Unset it.');
  const { announcedServer, settingsInUse } = await import('../bridge/local-server.js');
  const settings = await settingsInUse(dataDirFrom(process.env, options.dataDir));
  print(`Engram is running at ${await announcedServer(settings)}`);
}

export function start(program: Command): void {
  program
    .command('start')
    .description('start the server in the background, unless it runs already')
    .addOption(dataDirOption())
    .action(run);
}
