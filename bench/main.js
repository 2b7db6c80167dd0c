import { readdirSync } from 'node:fs';
import { Command } from 'commander';
import { printReport } from './support/report.js';

const COMMANDS = new URL('./commands/', import.meta.url);

const program = new Command('npm run bench --').description(
  'Measures the built server through its REST API. Run npm run build first.',
);

// Each file in commands/ exports a commander `command`, and a `run` that takes its arguments and gives a report.
for (const file of readdirSync(COMMANDS)) {
  const { command, run } = await import(new URL(file, COMMANDS));
  command
    .option('--keep <dir>', 'keep the loaded data in this folder, and reuse it on the next run')
    .option('--json', 'print JSON instead of Markdown')
    .action(async (...args) => printReport(await run(...args), command.opts()));
  program.addCommand(command);
}

// Leaving through exit runs the hooks that stop servers and remove temporary folders.
process.once('SIGINT', () => process.exit(130));
process.once('SIGTERM', () => process.exit(143));

await program.parseAsync().catch((error) => program.error(`error: ${error.message}`));
