import { CommandHandler } from '@nestjs/cqrs';
import { ACCOUNT_ROLES, Choice, ChoiceList, defineCommand, Text, TOKEN_ROLES, WriteArgs } from '#verbs';
import type { AccountRole, Call, TokenRole } from '#verbs';
import { limitsWithin, tokenIssued } from '../tokens/decisions.js';
import { Minter, NewToken } from '../tokens/minter.js';
import { createAgent } from './decisions.js';

export class CreateAgentArgs extends WriteArgs {
  @Text() name!: string;
  @Text({ optional: true, maxBytes: 2048, about: 'What the agent is for.' }) description?: string;

  @ChoiceList(ACCOUNT_ROLES, {
    optional: true,
    about: 'agent_manager lets it create sub-agents, with an owner token.',
  })
  roles?: AccountRole[];

  @Choice(TOKEN_ROLES, { optional: true, about: 'Default: restricted.' }) token_role?: TokenRole;
}

export const CreateAgent = defineCommand({
  name: 'create_agent',
  route: 'POST /v1/agents',
  title: 'Create an agent',
  description: 'Creates an agent that you own, with a memory of its own, and answers with its token.',
  authority: 'manage_agents',
  args: CreateAgentArgs,
  answer: NewToken,
  tool: {},
});

@CommandHandler(CreateAgent)
export class CreateAgentHandler {
  constructor(private readonly minter: Minter) {}

  execute(call: Call<CreateAgentArgs>): Promise<NewToken> {
    const { args } = call;
    return this.minter.mint(call, ({ actor, now }, hash) => {
      const agent = createAgent(actor, args);
      return [
        agent,
        tokenIssued(agent.subject, args.name, limitsWithin(actor, { role: args.token_role }, now), hash),
      ];
    });
  }
}
