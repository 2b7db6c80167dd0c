import type { Command } from 'commander';
import { connect } from '../connection.js';
import { clientCommand, type ClientOptions } from '../options.js';
import { note, present, print } from '../output.js';

interface CreateOptions extends ClientOptions {
  user?: string;
  role?: 'owner' | 'restricted';
  readOnly?: boolean;
  defaultProject?: string;
  expiresAt?: string;
}

/** The secret is alone on stdout, so that `$(engram token create …)` captures it. */
const presentSecret = (options: ClientOptions, issued: { token_id: string; token: string }): Promise<void> =>
  present(options, issued, () => {
    note(`Issued ${issued.token_id}. It is shown only this once:`);
    print(issued.token);
  });

async function create(name: string, options: CreateOptions): Promise<void> {
  const client = await connect(options);
  const issued = await client.call('create_token', {
    name,
    user_id: options.user,
    role: options.role,
    read_only: options.readOnly,
    default_project_id: options.defaultProject,
    expires_at: options.expiresAt,
  });
  await presentSecret(options, issued);
}

function statusOf({ revoked_at, expires_at }: { revoked_at?: string; expires_at?: string }): string {
  if (revoked_at) return 'revoked';
  return expires_at && Date.parse(expires_at) <= Date.now() ? 'expired' : 'active';
}

async function list(options: ClientOptions & { user?: string }): Promise<void> {
  const client = await connect(options);
  let page = await client.call('list_tokens', { user_id: options.user });
  const tokens = [...page.tokens];
  while (page.next_cursor) {
    page = await client.call('list_tokens', { user_id: options.user, cursor: page.next_cursor });
    tokens.push(...page.tokens);
  }

  await present(options, { tokens }, async () => {
    const { table } = await import('../table.js');
    print(
      table(tokens, [
        { head: 'Id', cell: ({ token_id }) => token_id },
        { head: 'Name', cell: ({ name }) => name, wraps: { maxLines: Infinity } },
        { head: 'Role', cell: ({ role, read_only }) => (read_only ? `${role}\nread-only` : role) },
        { head: 'Status', cell: statusOf },
        { head: 'Expires', cell: ({ expires_at }) => expires_at?.slice(0, 10) ?? 'never' },
      ]),
    );
  });
}

async function revoke(tokenId: string, options: ClientOptions): Promise<void> {
  const client = await connect(options);
  const revoked = await client.call('revoke_token', { token_id: tokenId });
  await present(options, revoked, () => print(`Revoked ${tokenId}.`));
}

async function rotate(tokenId: string, options: ClientOptions): Promise<void> {
  const client = await connect(options);
  await presentSecret(options, await client.call('rotate_token', { token_id: tokenId }));
}

export function token(program: Command): void {
  const group = program.command('token').description('create, list, revoke and rotate tokens');
  clientCommand(group, 'create')
    .description('issue a token, and print it once')
    .argument('<name>', 'what the token is for')
    .option('--user <id>', 'whose token it is; yours if left out')
    .option('--role <role>', 'restricted (the default) or owner')
    .option('--read-only', 'it can read, and change nothing')
    .option('--default-project <id>', 'the project of calls that declare none')
    .option('--expires-at <time>', 'when it stops working (ISO 8601)')
    .action(create);
  clientCommand(group, 'list')
    .description('list tokens, without their secrets')
    .option('--user <id>', 'whose tokens; yours if left out')
    .action(list);
  clientCommand(group, 'revoke').description('stop a token at once').argument('<token-id>').action(revoke);
  clientCommand(group, 'rotate')
    .description('replace a token with a new one, and print that once')
    .argument('<token-id>')
    .action(rotate);
}
