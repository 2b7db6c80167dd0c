import { createInterface } from 'node:readline/promises';
import { Failure } from './failure.js';
import { note } from './output.js';

interface Confirming {
  yes?: boolean;
}

/** Goes on only with `--yes`, or once the person has read `consequence` and typed `word`. */
export async function confirm(
  consequence: string,
  word: string,
  undone: string,
  { yes }: Confirming,
): Promise<void> {
  if (yes) return;
  if (!process.stdin.isTTY) throw new Failure(`${consequence} Add --yes to do it.`);
  note(consequence);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D reject the question.
  const reply = await terminal.question(`Type "${word}" to do it: `).catch(() => '');
  terminal.close();
  if (reply.trim() !== word) throw new Failure(undone);
}
