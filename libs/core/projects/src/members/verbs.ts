import { findPrincipal } from '#identity';
import { notFound } from '#kernel';
import { defineCommand, demand, Flag, Handles, Text, TextList, WriteArgs, Writer, type Call } from '#verbs';
import { demandJoined, loadDetails, membersOf } from '../queries.js';
import { ProjectDetails } from '../views.js';
import { removeMember, setMember } from './decisions.js';
import { departureFrom, Departures } from './departures.js';

export class MemberArgs extends WriteArgs {
  @Text() project_id!: string;
  @Text() user_id!: string;
}

export class AddMemberArgs extends MemberArgs {
  @Flag({ optional: true, about: "May revise the project's articles." }) can_revise?: boolean;
  @Flag({ optional: true, about: 'May manage the project for its owner.' }) delegate?: boolean;
}

export const AddMember = defineCommand({
  name: 'add_member',
  route: 'POST /v1/projects/{project_id}/members',
  title: 'Add a member',
  description:
    "Adds a member, or changes one's rights. A member may declare the project, and reads nobody's memories by it.",
  authority: 'manage',
  args: AddMemberArgs,
  answer: ProjectDetails,
});

@Handles(AddMember)
export class AddMemberHandler {
  constructor(private readonly writer: Writer) {}

  async execute(call: Call<AddMemberArgs>): Promise<ProjectDetails> {
    const { args } = call;
    await this.writer.record(call, async (scene) => {
      const { sql, actor } = scene;
      demand(actor, 'share');
      const project = await demandJoined(scene, args.project_id);
      const events = setMember(actor, args, project, await membersOf(sql, project.id));
      if (!(await findPrincipal(sql, args.user_id))) throw notFound('principal', args.user_id);
      return events;
    });
    return loadDetails(call.scene.sql, await demandJoined(call.scene, args.project_id));
  }
}

export class RemovedMember {
  @Text() project_id!: string;
  @Text() user_id!: string;
  @TextList({ optional: true, about: 'Their agents that were members, and went with them.' })
  agent_ids?: string[];
}

export const RemoveMember = defineCommand({
  name: 'remove_member',
  route: 'POST /v1/projects/{project_id}/members/{user_id}/remove',
  title: 'Remove a member',
  description:
    "Removes a member, or leaves a project. Their agents go too, and the project's grants between them and those who stay end. Their own memories stay theirs.",
  authority: 'manage',
  args: MemberArgs,
  answer: RemovedMember,
});

@Handles(RemoveMember)
export class RemoveMemberHandler {
  constructor(
    private readonly writer: Writer,
    private readonly departures: Departures,
  ) {}

  async execute(call: Call<MemberArgs>): Promise<RemovedMember> {
    const { project_id, user_id } = call.args;
    const { result: agentIds } = await this.writer.write(call, async (scene) => {
      const project = await demandJoined(scene, project_id);
      const members = await membersOf(scene.sql, project_id);
      const departure = await departureFrom(scene.sql, project, members, user_id);
      const removals = removeMember(scene.actor, user_id, departure.leaving, project, members);
      const endings = removals.length > 0 ? await this.departures.endingsOf(scene, departure) : [];
      const agents = removals.map(({ data }) => data.user_id).filter((id) => id !== user_id);
      return { events: [...removals, ...endings], result: agents.length > 0 ? agents.sort() : null };
    });
    return { project_id, user_id, agent_ids: agentIds ?? undefined };
  }
}
