import { createInterface } from 'node:readline/promises';
import { Failure } from './failure.js';
import { note } from './output.js';

/** Ctrl-C and Ctrl-D give an empty reply. */
async function ask(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const reply = await terminal.question(question).catch(() => '');
  terminal.close();
  return reply.trim();
}

export const isYes = (reply: string): boolean => /^y(es)?$/i.test(reply.trim());

/** Asks about something optional. The command goes on whatever the reply is. */
export const agrees = async (question: string): Promise<boolean> => isYes(await ask(`${question} [y/N] `));

/** Guards what cannot be undone. Returns only with `--yes`, or once the person has typed `word`. */
export async function confirm(
  consequence: string,
  word: string,
  ifDeclined: string,
  yes?: boolean,
): Promise<void> {
  if (yes) return;
  if (!process.stdin.isTTY) throw new Failure(`${consequence} Add --yes to do it.`);
  note(consequence);
  if ((await ask(`Type "${word}" to do it: `)) !== word) throw new Failure(ifDeclined);
}
