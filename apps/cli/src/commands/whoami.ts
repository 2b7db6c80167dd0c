import type { Command } from 'commander';
import { connect } from '../connection.js';
import { lines } from '../lists.js';
import { clientCommand, type ClientOptions } from '../options.js';
import { present, print } from '../output.js';

async function run(options: ClientOptions): Promise<void> {
  const client = await connect(options);
  const me = await client.call('whoami');
  const { credential: token, delegation } = me;
  await present(options, me, () =>
    print(
      lines(
        `${me.name} (${me.kind}), ${me.user_id}`,
        me.roles.length > 0 && `Roles: ${me.roles.join(', ')}`,
        me.invitation_open &&
          'Whoever invited you may still read this account. To end that: engram user accept',
        delegation.owner_user_id && `Owner: ${delegation.owner_user_id}`,
        `Token: ${token.name} (${token.pat_role}), ${token.token_id}`,
        token.read_only && '  read-only',
        token.can_share === false && '  cannot share',
        token.project_ids && `  pinned to ${token.project_ids.join(', ')}`,
        token.default_project_id && `  default project ${token.default_project_id}`,
        token.expires_at && `  expires ${token.expires_at}`,
      ),
    ),
  );
}

export function whoami(program: Command): void {
  clientCommand(program, 'whoami')
    .description('show who is calling, and the limits of the token')
    .action(run);
}
