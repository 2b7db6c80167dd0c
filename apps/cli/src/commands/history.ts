import type { Command } from 'commander';
import type { AnswerOf } from '#client';
import { confirmErasure } from '../confirm-erasure.js';
import { connect } from '../connection.js';
import { eraseWithPreview, withErasingOptions, type ErasingOptions } from '../erasing.js';
import { Failure } from '../failure.js';
import { lines, printTable, WHOLE } from '../lists.js';
import { clientCommand, type ClientOptions } from '../options.js';
import { note, present, print } from '../output.js';
import { recallHint } from '../situation.js';
import { readStdin } from '../stdin.js';

interface ChangeOptions extends ClientOptions {
  reason?: string;
  title?: string;
  validFrom?: string;
  validTo?: string;
  end?: boolean;
  carryGrants?: boolean;
}

interface EraseOptions extends ErasingOptions {
  queries?: boolean;
}

// Only stops an endless pipe. The server holds the real limit, and names it.
const MAX_STDIN_BYTES = 1024 * 1024;

const endOf = ({ validTo, end }: ChangeOptions): { valid_to?: string; no_end?: true } => ({
  valid_to: validTo,
  no_end: end ? undefined : true,
});

function printCurrent({ memory_id, valid_to, sensitive, audience }: AnswerOf<'revert_memory'>): void {
  print(`${memory_id} is the current version.`);
  if (valid_to && new Date(valid_to) <= new Date())
    print(
      `It ended at ${valid_to}, so it is not recalled. To lift that: engram revert ${memory_id} --no-end`,
    );
  if (sensitive)
    note(
      'It holds a credential, so it is marked sensitive: never injected, sent to a model, or shared with a project or context.',
    );
  for (const { user_id, grant_id, recall_with } of audience)
    print(`${user_id} can recall it ${recallHint(recall_with)}, by ${grant_id}`);
}

async function revise(memory_id: string, words: string[], options: ChangeOptions): Promise<void> {
  if (words.length === 0 && process.stdin.isTTY) throw new Failure('Give the new text, or pipe it in.');
  const text = words.join(' ');
  const content = words.length === 0 || text === '-' ? await readStdin(MAX_STDIN_BYTES) : text;
  const client = await connect(options);
  const successor = await client.call('revise_memory', {
    memory_id,
    content,
    title: options.title,
    valid_from: options.validFrom,
    ...endOf(options),
    reason: options.reason,
    // Left out, the server carries grants only if the token may share.
    carry_grants: options.carryGrants ? undefined : false,
  });
  await present(options, successor, () => printCurrent(successor));
}

async function forget(memory_id: string, options: ChangeOptions): Promise<void> {
  const client = await connect(options);
  const memory = await client.call('forget_memory', {
    memory_id,
    valid_to: options.validTo,
    reason: options.reason,
  });
  await present(options, memory, () => print(`Forgotten. To bring it back: engram revert ${memory_id}`));
}

async function revert(memory_id: string, options: ChangeOptions): Promise<void> {
  const client = await connect(options);
  const memory = await client.call('revert_memory', { memory_id, ...endOf(options), reason: options.reason });
  await present(options, memory, () => printCurrent(memory));
}

async function showHistory(memory_id: string, options: ClientOptions): Promise<void> {
  const memory = await (await connect(options)).call('get_memory', { memory_id, history: true });
  const { history: versions } = memory;
  if (!versions) throw new Failure("This memory is borrowed, and only its owner sees a memory's history.");
  await present(options, memory, () =>
    printTable(
      versions,
      [
        {
          head: 'Version',
          cell: ({ title, content, reason }) => lines(title, content, reason && `(${reason})`),
          wraps: WHOLE,
        },
        { head: 'Status', cell: ({ status, backdated }) => lines(status, backdated && 'backdated') },
        {
          head: 'Held',
          cell: (version) =>
            [...(version.earlier_validity ?? []), version]
              .map(({ valid_from, valid_to }) => lines(`from ${valid_from}`, valid_to && `to   ${valid_to}`))
              .join('\n'),
        },
        { head: 'Id, recorded', cell: (version) => lines(version.memory_id, version.recorded_at) },
      ],
      'No versions.',
    ),
  );
}

async function erase(memory_id: string | undefined, options: EraseOptions): Promise<void> {
  if ((memory_id === undefined) === !options.queries)
    throw new Failure('Give either a memory id or --queries.');
  if (options.queries && options.dryRun)
    throw new Failure('--queries erases all your recorded queries, and has no dry run. Leave out --dry-run.');
  const client = await connect(options);
  if (memory_id === undefined) {
    await confirmErasure('the text of all your recorded queries', options);
    const answer = await client.call('erase_queries');
    return present(options, answer, () => print(`Erased your queries up to ${answer.erased_until}.`));
  }
  await eraseWithPreview(client, options, (args) => client.call('erase_memory', { memory_id, ...args }));
}

export function history(program: Command): void {
  const change = (name: string): Command =>
    clientCommand(program, name).argument('<memory-id>').option('--reason <text>', 'why, for the history');

  change('revise')
    .description('replace a memory by a new version')
    .argument('[text...]', 'the new text; read from stdin if left out or "-"')
    .option('--title <title>', 'a new title')
    .option('--valid-from <time>', 'when the new version became true (ISO 8601)')
    .option('--valid-to <time>', 'when it stops being true (ISO 8601)')
    .option('--no-end', 'lift its end date')
    .option('--no-carry-grants', 'leave the grants of this one memory behind')
    .action(revise);

  change('forget')
    .description('stop a memory from being recalled, and keep its history')
    .option('--valid-to <time>', 'when it stopped being true (ISO 8601)')
    .action(forget);

  change('revert')
    .description('make an earlier or forgotten version current again')
    .option('--valid-to <time>', 'a new end (ISO 8601)')
    .option('--no-end', 'lift its end date')
    .action(revert);

  clientCommand(program, 'history')
    .description('list every version of a memory')
    .argument('<memory-id>')
    .action(showHistory);

  withErasingOptions(clientCommand(program, 'erase'))
    .description('destroy the text of a memory, or of your recorded queries, for ever')
    .argument('[memory-id]', 'any version of the memory')
    .option('--queries', 'all your recorded queries, in place of a memory')
    .action(erase);
}
