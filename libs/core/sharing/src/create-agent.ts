import type { NewEvent } from '#event-log';
import { createAgent, limitsWithin, Minter, NewToken, tokenIssued } from '#identity';
import { invalidArgument } from '#kernel';
import { demandJoined, memberSet } from '#projects';
import {
  ACCOUNT_ROLES,
  Choice,
  ChoiceList,
  defineCommand,
  demand,
  Flag,
  Handles,
  Text,
  TOKEN_ROLES,
  WriteArgs,
  type AccountRole,
  type Call,
  type Scene,
  type TokenRole,
} from '#verbs';
import { demandEligible, grantCreated } from './decisions.js';
import { demandPrincipal, demandSharingOn } from './queries.js';

export class CreateAgentArgs extends WriteArgs {
  @Text() name!: string;
  @Text({ optional: true, maxBytes: 2048, about: 'What it is for. Peers find it by this.' })
  description?: string;
  @Flag({ optional: true, about: 'Lets it receive grants and hand-offs. Default: false.' }) grantee?: boolean;

  @ChoiceList(ACCOUNT_ROLES, {
    optional: true,
    about: 'agent_manager lets it create sub-agents, with an owner token.',
  })
  roles?: AccountRole[];

  @Choice(TOKEN_ROLES, {
    optional: true,
    about: 'Default: restricted. project_collaborator is pinned to project_id.',
  })
  token_role?: TokenRole;

  @Text({ optional: true, about: "Makes it a member, and this its token's default project." })
  project_id?: string;
  @Flag({ optional: true, about: 'Grants you what it writes in that project.' }) share_with_owner?: boolean;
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

/** Adds a new agent to a project. Any member may do that, since the agent gets no right that its owner lacks. */
async function enrol(
  scene: Scene,
  agentId: string,
  projectId: string,
  sharesWithOwner = false,
): Promise<NewEvent[]> {
  const membership = memberSet(await demandJoined(scene, projectId), agentId, {
    can_revise: false,
    delegate: false,
  });
  if (!sharesWithOwner) return [membership];
  demand(scene.actor, 'share');
  await demandSharingOn(scene.sql);
  demandEligible(await demandPrincipal(scene.sql, scene.actor.id));
  return [membership, grantCreated(agentId, scene.actor.id, { project_id: projectId }, 'team')];
}

@Handles(CreateAgent)
export class CreateAgentHandler {
  constructor(private readonly minter: Minter) {}

  async execute(call: Call<CreateAgentArgs>): Promise<NewToken> {
    const { name, token_role: role, project_id: projectId, share_with_owner: sharesWithOwner } = call.args;
    const isPinned = role === 'project_collaborator';
    if (!projectId && (sharesWithOwner || isPinned)) {
      throw invalidArgument(
        'share_with_owner and the role project_collaborator both need a project. Pass project_id.',
      );
    }
    return this.minter.mint(call, async (scene, hash) => {
      const agent = createAgent(scene.actor, call.args);
      const limits = {
        role,
        default_project_id: projectId,
        project_ids: isPinned && projectId ? [projectId] : undefined,
      };
      const token = tokenIssued(agent.subject, name, limitsWithin(scene.actor, limits, scene.now), hash);
      return [
        agent,
        token,
        ...(projectId ? await enrol(scene, agent.subject, projectId, sharesWithOwner) : []),
      ];
    });
  }
}
