import type { Command } from 'commander';
import { folderCommand } from '../options.js';

/** Describes the command. `main.ts` runs it without this parser, unless help is asked for. */
export function hook(program: Command): void {
  folderCommand(program, 'hook')
    .description('for Claude Code: recall for each prompt, and propose a recap when the session ends')
    .option('--max-tokens <count>', 'the budget for what is added to a prompt (800)')
    .option('--timeout <ms>', 'how long to wait for a recall (1000)')
    .addHelpText(
      'after',
      '\nIt reads the event on stdin. Register it with "engram connect claude-code --hook".',
    )
    .action(async () => {
      const { runHook } = await import('../hook/run.js');
      await runHook(process.argv.slice(2).filter((word) => word !== 'hook'));
    });
}
