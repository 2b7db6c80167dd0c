import { CommandHandler } from '@nestjs/cqrs';
import { demandProjectOf } from '#projects';
import {
  Choice,
  defineCommand,
  Flag,
  Text,
  Time,
  TOKEN_ROLES,
  WriteArgs,
  type Call,
  type TokenRole,
} from '#verbs';
import { overseenPrincipal } from '../queries.js';
import { demandControl, limitsWithin, tokenIssued } from './decisions.js';
import { Minter, NewToken } from './minter.js';

export class CreateTokenArgs extends WriteArgs {
  @Text({ about: 'Shown as written_by on what the token writes.' }) name!: string;
  @Text({ optional: true, about: 'An agent that you own. Default: yourself.' }) user_id?: string;
  @Choice(TOKEN_ROLES, { optional: true, about: 'Default: restricted.' }) role?: TokenRole;
  @Flag({ optional: true }) read_only?: boolean;
  @Text({ optional: true, about: 'The project of calls that declare none.' }) default_project_id?: string;
  @Time({ optional: true }) expires_at?: string;
}

export const CreateToken = defineCommand({
  name: 'create_token',
  route: 'POST /v1/tokens',
  title: 'Issue a token',
  description: 'Issues a named token for yourself or an agent that you own. It is never stronger than yours.',
  authority: 'manage',
  args: CreateTokenArgs,
  answer: NewToken,
});

@CommandHandler(CreateToken)
export class CreateTokenHandler {
  constructor(private readonly minter: Minter) {}

  execute(call: Call<CreateTokenArgs>): Promise<NewToken> {
    const { args } = call;
    return this.minter.mint(call, async (scene, hash) => {
      const holder = await overseenPrincipal(scene, args.user_id ?? scene.actor.id);
      demandControl(scene.actor, holder);
      if (args.default_project_id) await demandProjectOf(scene.sql, holder.id, args.default_project_id);
      return [tokenIssued(holder.id, args.name, limitsWithin(scene.actor, args, scene.now), hash)];
    });
  }
}
