import type { Command } from 'commander';
import { clientCommand, type ClientOptions } from '../options.js';
import { present, print } from '../output.js';

const MARKS = { ok: 'ok  ', warned: 'warn', failed: 'FAIL', skipped: 'skip' };

async function run(options: ClientOptions): Promise<void> {
  const { examine } = await import('../doctor/examine.js');
  const checks = await examine(options);
  const ok = checks.every(({ status }) => status !== 'failed');
  await present(options, { ok, checks }, () => {
    for (const { name, status, detail } of checks) print(`${MARKS[status]}  ${name.padEnd(12)}  ${detail}`);
  });
  if (!ok) process.exitCode = 1;
}

export function doctor(program: Command): void {
  clientCommand(program, 'doctor').description('check the installation, changing nothing').action(run);
}
