import { commandTree } from './command-tree.js';
import { refuseEmptyValues } from './empty-values.js';
import { explain } from './failure.js';
import { note } from './output.js';
import { refusalHint } from './refusal-hint.js';

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

const program = commandTree();
let running = program;
program.hook('preAction', (_, command) => {
  running = command;
  refuseEmptyValues(command);
});

try {
  await program.parseAsync();
} catch (error) {
  note(explain(error));
  const hint = refusalHint(error, running);
  if (hint) note(hint);
  process.exitCode = 1;
}
