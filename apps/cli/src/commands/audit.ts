import { Option, type Command } from 'commander';
import { connect } from '../connection.js';
import { Failure } from '../failure.js';
import { clientCommand, type ClientOptions } from '../options.js';
import { note, present, print } from '../output.js';

interface AuditOptions extends ClientOptions {
  reads?: boolean;
  since?: string;
  until?: string;
  format: 'jsonl' | 'csv';
}

const COLUMNS = {
  audit_writes: ['recorded_at', 'event_id', 'type', 'verb', 'subject', 'owner_user_id', 'data', 'text'],
  audit_reads: ['read_at', 'read_id', 'verb', 'memory_ids', 'situation', 'query'],
};

/** Page by page, so that a long trail needs little memory. */
async function exportTrail(token_id: string, options: AuditOptions): Promise<void> {
  const client = await connect(options);
  const { stringify } = await import('csv-stringify/sync');
  const verb = options.reads ? 'audit_reads' : 'audit_writes';
  let cursor: string | undefined;
  do {
    const page = await client.call(verb, {
      token_id,
      since: options.since,
      until: options.until,
      limit: 200,
      cursor,
    });
    const isFirst = cursor === undefined;
    if (isFirst && 'gaps' in page)
      for (const { from, to } of page.gaps) note(`A crash may have lost reads between ${from} and ${to}.`);
    const lines =
      options.format === 'csv' && !options.json
        ? [
            stringify(page.events, {
              columns: COLUMNS[verb],
              header: isFirst,
              escape_formulas: true,
            }).trimEnd(),
          ]
        : page.events.map((event) => JSON.stringify(event));
    lines.filter(Boolean).forEach(print);
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
}

async function verify(digest: string | undefined, options: ClientOptions): Promise<void> {
  const answer = await (await connect(options)).call('verify_log', { digest });
  await present(options, answer, () => (answer.digest ? print(answer.digest) : undefined));
  if (!answer.intact) throw new Failure(answer.problem);
}

export function audit(program: Command): void {
  clientCommand(program, 'audit')
    .description('export what a token wrote, or read')
    .argument('<token-id>')
    .option('--reads', 'what it read, in place of what it wrote')
    .option('--since <time>', 'from this time on')
    .option('--until <time>', 'before this time')
    .addOption(new Option('--format <format>').choices(['jsonl', 'csv']).default('jsonl'))
    .action(exportTrail);

  clientCommand(program, 'verify')
    .description('check the log, and print a digest of it')
    .argument('[digest]', 'one noted earlier, which the log must still begin with')
    .action(verify);
}
