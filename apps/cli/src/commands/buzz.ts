import { Option, type Command } from 'commander';
import { LOG_LEVELS } from '#kernel';
import { adapter, relayUrl } from '../buzz/adapter.js';
import { intents } from '../buzz/intents.js';
import { clientCommand, dataDirOption } from '../options.js';

export function buzz(program: Command): void {
  program
    .command('buzz')
    .description("forward a Buzz relay's channels to Engram, and post Engram's announcements there")
    .requiredOption('--relay <url>', 'the relay, as wss://… or ws://…', relayUrl)
    .option('--key-file <file>', "the adapter's own secret key")
    .option('--create-key', 'make a key in that file if there is none')
    .option('--cursor-file <file>', 'where progress is kept (default: under buzz/ in the data folder)')
    .addOption(dataDirOption())
    .addOption(
      new Option('--log-level <level>', 'what to log')
        .choices(LOG_LEVELS)
        .env('ENGRAM_LOG_LEVEL')
        .default('info'),
    )
    .addHelpText(
      'after',
      '\nENGRAM_TOKEN must hold an ingest token. ENGRAM_URL defaults to the server on the data folder.',
    )
    .action(adapter);

  clientCommand(program, 'intents')
    .description('show your pending intents, and sign and publish those you approve')
    .argument('[intent-id]', 'only this one')
    .option('--key-file <file>', 'your secret key')
    .option('--yes', 'sign the named intent without asking')
    .action(intents);
}
