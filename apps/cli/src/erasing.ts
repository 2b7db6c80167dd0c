import type { Command } from 'commander';
import type { AnswerOf, EngramClient } from '#client';
import { confirm } from './confirm.js';
import type { ClientOptions } from './options.js';
import { note, present, print } from './output.js';

export interface ErasingOptions extends ClientOptions {
  dryRun?: boolean;
  yes?: boolean;
}

type Erased = AnswerOf<'erase_memory'> &
  Partial<Pick<AnswerOf<'erase_article'>, 'article_ids' | 'article_copies'>>;

const SHOWN_MEMORIES = 20;
const SHOWN_CHARACTERS = 80;

export const withErasingOptions = (command: Command): Command =>
  command.option('--dry-run', 'list what would go, and change nothing').option('--yes', 'do not ask');

export const confirmErasure = (what: string, { yes }: ErasingOptions): Promise<void> =>
  confirm(`This erases ${what}, for ever.`, 'erase', 'Nothing was erased.', yes);

/** A credential is not printed, since a terminal keeps what it has shown. */
async function describe(client: EngramClient, memory_id: string): Promise<string> {
  const { scope, status, sensitive, content = '' } = await client.call('get_memory', { memory_id });
  const text = content.replace(/\s+/g, ' ');
  const start = text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS).toWellFormed()}…` : text;
  return `  ${memory_id}  ${scope}, ${status}  ${sensitive ? '(holds a credential)' : start}`.trimEnd();
}

function alongWith({ recap_item_ids, recall_ids, merge_ids, proposal_ids }: Erased): string[] {
  const lists = {
    'Recap items': recap_item_ids,
    'Recorded queries': recall_ids,
    'Merges of entities': merge_ids,
    'Notes on proposals': proposal_ids,
  };
  return Object.entries(lists).flatMap(([name, { length }]) => (length > 0 ? `${name}: ${length}` : []));
}

const ERASE_COMMANDS = { memory: 'engram erase', article: 'engram article erase' };

const STILL_READABLE =
  'Anyone with whom those are shared can still read them. Erase each that holds the secret: revising keeps the old text in its history.';

const whatStays = ({ article_copies = [], copies, still_in }: Erased): string[] => [
  ...article_copies.map((copy) => `${copy.project_id} approved a copy, which stays: ${copy.article_id}`),
  ...copies.map((copy) => `${copy.user_id} accepted a copy, which stays theirs: ${copy.memory_id}`),
  ...still_in.map(({ kind, id }) =>
    kind === 'proposal'
      ? `Your reason on ${id} seems to hold it too, and stays until the proposer erases their draft.`
      : `Your ${kind} ${id} seems to hold it too, and stays. To erase that: ${ERASE_COMMANDS[kind]} ${id}`,
  ),
  ...(still_in.some(({ kind }) => kind !== 'proposal') ? [STILL_READABLE] : []),
];

async function previewOf(client: EngramClient, plan: Erased): Promise<string> {
  const { article_ids, erased } = plan;
  const lines = ['This would erase:'];
  if (article_ids) lines.push(`Revisions: ${article_ids.join(', ')}`);
  lines.push(`Memories: ${erased.length}`);
  for (const id of erased.slice(0, SHOWN_MEMORIES)) lines.push(await describe(client, id));
  if (erased.length > SHOWN_MEMORIES) lines.push('  … and more. --dry-run --json lists them all.');
  return [...lines, ...alongWith(plan), ...whatStays(plan)].join('\n');
}

function reportOf(answer: Erased): string {
  const { article_ids, erased } = answer;
  const headline = article_ids
    ? `Erased ${article_ids.join(', ')}. Memories erased with it: ${erased.length}.`
    : `Erased ${erased.join(', ')}.`;
  return [headline, ...alongWith(answer), ...whatStays(answer)].join('\n');
}

/** Shows what would go, asks, and erases. */
export async function eraseWithPreview(
  client: EngramClient,
  options: ErasingOptions,
  erase: (args: { dry_run?: boolean }) => Promise<Erased>,
): Promise<void> {
  if (options.dryRun) {
    const plan = await erase({ dry_run: true });
    return present(options, plan, async () => print(await previewOf(client, plan)));
  }
  if (!options.yes) note(await previewOf(client, await erase({ dry_run: true })));
  await confirmErasure('all of that', options);
  const answer = await erase({});
  await present(options, answer, () => print(reportOf(answer)));
}
