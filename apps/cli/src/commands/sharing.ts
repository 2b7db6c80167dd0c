import { Argument, type Command } from 'commander';
import type { AnswerOf, ArgsOf } from '#client';
import { call, connect } from '../connection.js';
import { lines, presentList, WHOLE } from '../lists.js';
import { clientCommand, type ClientOptions } from '../options.js';
import { note, present, print } from '../output.js';
import { recallHint } from '../situation.js';

interface ShareOptions extends ClientOptions {
  memory?: string;
  context?: string;
  project?: string;
  boundProject?: string;
  boundContext?: string;
  expiresAt?: string;
}

interface GrantsOptions extends ClientOptions {
  received?: boolean;
  user?: string;
  status?: ArgsOf<'list_grants'>['status'];
}

async function switchSharing(state: 'on' | 'off' | undefined, options: ClientOptions): Promise<void> {
  const client = await connect(options);
  const settings = state
    ? await client.call('update_settings', { sharing: state === 'on' })
    : await client.call('get_settings');
  await present(options, settings, () => print(`Sharing is ${settings.sharing ? 'on' : 'off'}.`));
}

const grantees = (words: string[], options: ClientOptions): Promise<void> =>
  presentList(
    options,
    { verb: 'list_grantees', args: { query: words.join(' ') || undefined }, key: 'grantees' },
    [
      { head: 'Id', cell: ({ user_id }) => user_id },
      { head: 'Name', cell: ({ name, description }) => lines(name, description), wraps: WHOLE },
      { head: 'Kind', cell: ({ kind }) => kind },
    ],
  );

const extentOf = ({
  memory_count,
  repositories = [],
  unaccepted_repositories = [],
}: AnswerOf<'share_memory'>): string =>
  lines(
    `It covers ${memory_count === 1 ? '1 memory' : `${memory_count} memories`} now, and what you write there later.`,
    repositories.length > 0 && `Repositories: ${repositories.join(', ')}`,
    unaccepted_repositories.length > 0 && `Only if you accept them: ${unaccepted_repositories.join(', ')}`,
  );

async function share(grantee: string, options: ShareOptions): Promise<void> {
  const grant = await call(options, 'share_memory', {
    grantee,
    memory_id: options.memory,
    context_id: options.context,
    project_id: options.project,
    bound_project_id: options.boundProject,
    bound_context_id: options.boundContext,
    expires_at: options.expiresAt,
  });
  await present(options, grant, () => {
    print(`Shared with ${grant.grantee_name} as ${grant.grant_id}.`);
    if (grant.memory_count !== undefined) print(extentOf(grant));
    if (grant.recall_with) print(`They recall it ${recallHint(grant.recall_with)}`);
    if (grant.notice) note(grant.notice);
  });
}

const describe = (grant: AnswerOf<'revoke_grant'>): string =>
  lines(
    `${grant.grantor_name} to ${grant.grantee_name}`,
    grant.memory_id ?? grant.project_id ?? `context ${grant.context_id}`,
    grant.bound_project_id && `bound to ${grant.bound_project_id}`,
    grant.bound_context_id && `bound to context ${grant.bound_context_id}`,
    grant.recall_with && `recall ${recallHint(grant.recall_with)}`,
    grant.expires_at && `until ${grant.expires_at}`,
    grant.left_project_id && `ended when one of them left ${grant.left_project_id}`,
  );

function grants(options: GrantsOptions): Promise<void> {
  const args = {
    direction: options.received ? 'with_me' : 'by_me',
    status: options.status,
    user_id: options.user,
  } as const;
  return presentList(options, { verb: 'list_grants', args, key: 'grants' }, [
    { head: 'Id, origin', cell: ({ grant_id, origin }) => lines(grant_id, origin) },
    { head: 'Grant', cell: describe, wraps: WHOLE },
    { head: 'Status', cell: ({ status }) => status },
  ]);
}

async function revoke(grantId: string, options: ClientOptions): Promise<void> {
  const grant = await call(options, 'revoke_grant', { grant_id: grantId });
  await present(options, grant, () => print(`${grant.grant_id} is ${grant.status}.`));
}

export function sharing(program: Command): void {
  clientCommand(program, 'sharing')
    .description('show or set the switch for all grants and hand-offs')
    .addArgument(new Argument('[state]', 'the new state').choices(['on', 'off']))
    .action(switchSharing);
  clientCommand(program, 'grantees')
    .description('list those with whom you can share')
    .argument('[query...]', 'words of a name or description, or a whole email address')
    .action(grantees);
  clientCommand(program, 'share')
    .description('let someone read a memory, a context or a project of yours')
    .argument('<grantee>', 'a user id or an email address')
    .option('--memory <id>', 'share this one memory')
    .option('--context <id>', 'or all that you write in this context, now and later')
    .option('--project <id>', 'or all that you write in this project, now and later')
    .option('--bound-project <id>', 'only while they declare this project')
    .option('--bound-context <id>', 'only while they declare this context')
    .option('--expires-at <time>', 'when the grant ends (ISO 8601)')
    .action(share);
  clientCommand(program, 'grants')
    .description('list the grants that you made')
    .option('--received', 'list the grants that you received instead')
    .option('--user <id>', 'list those of an agent that you own')
    .option('--status <status>', 'only live, suspended, expired or revoked ones')
    .action(grants);
  clientCommand(program, 'revoke')
    .description('end a grant at once; either side may, or an owner above it')
    .argument('<grant-id>')
    .action(revoke);
}
