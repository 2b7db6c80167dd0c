import { CommandHandler } from '@nestjs/cqrs';
import { IsEmail } from 'class-validator';
import { conflict } from '#kernel';
import {
  ACCOUNT_ROLES,
  ChoiceList,
  defineCommand,
  Text,
  WriteArgs,
  type AccountRole,
  type Call,
} from '#verbs';
import { limitsWithin, tokenIssued } from '../tokens/decisions.js';
import { Minter, NewToken } from '../tokens/minter.js';
import { createUser } from './decisions.js';

export class CreateUserArgs extends WriteArgs {
  @Text() name!: string;

  @IsEmail({ require_tld: false }, { message: 'must be an email address, such as name@example.com' })
  @Text()
  email!: string;

  @ChoiceList(ACCOUNT_ROLES, { optional: true }) roles?: AccountRole[];
}

export const CreateUser = defineCommand({
  name: 'create_user',
  route: 'POST /v1/users',
  title: 'Invite a person',
  description: 'Creates an account for a person, and answers with an owner token to pass on to them.',
  authority: 'administer',
  args: CreateUserArgs,
  answer: NewToken,
});

@CommandHandler(CreateUser)
export class CreateUserHandler {
  constructor(private readonly minter: Minter) {}

  execute(call: Call<CreateUserArgs>): Promise<NewToken> {
    const { args } = call;
    return this.minter.mint(call, async ({ sql, actor, now }, hash) => {
      const taken = await sql.query<unknown[]>('SELECT 1 FROM principals WHERE lower(email) = lower($1)', [
        args.email,
      ]);
      if (taken.length > 0)
        throw conflict('An account with this email exists. Use it, or give another address.');
      const user = createUser(actor, args);
      return [user, tokenIssued(user.subject, args.name, limitsWithin(actor, { role: 'owner' }, now), hash)];
    });
  }
}
