import { pick } from 'es-toolkit';
import { invalidArgument } from '#kernel';
import { demandJoined, projectIdsOf } from '#projects';
import {
  Choice,
  defineQuery,
  Described,
  Flag,
  Handles,
  ObjectList,
  Page,
  PageArgs,
  reaches,
  Text,
  Time,
  type Call,
} from '#verbs';
import { addressOf } from '../address.js';
import { pageOf } from '../paging.js';
import { Rooms } from '../talk/rooms.js';
import { projectOfTalk, projectsOn, type Link } from './decisions.js';
import { VISIBILITIES, type Visibility } from './events.js';
import { Links } from './links.js';
import { inherits } from './queries.js';
import { CURES, type Missing } from './standing.js';

export class Channel {
  @Text() channel_id!: string;
  @Text() relay!: string;
  @Text({ optional: true }) name?: string;
  @Choice(['bound', 'pending'], { about: 'A pending one has no effect.' }) state!: 'bound' | 'pending';
  @Choice(Object.keys(CURES), { optional: true, about: 'Why it is pending.' }) missing?: Missing;
  @Text({ optional: true, about: 'What to do about that.' }) notice?: string;
  @Time() bound_at!: string;
  @Text({ about: 'It is in effect while they are in the channel.' }) bound_by!: string;
  @Choice(VISIBILITIES, { optional: true, about: 'As it was noted. Nothing depends on it.' })
  visibility?: Visibility;
  @Time({ optional: true }) visibility_noted_at?: string;
  @Flag({ about: 'Another project is bound to it too.' }) shared!: boolean;
  @Text({ optional: true, about: 'The ancestor to which it is bound.' }) inherited_from?: string;
}

export const channelView = (link: Link, projectId: string): Channel => ({
  ...pick(link, ['channel_id', 'relay', 'name']),
  state: link.missing ? 'pending' : 'bound',
  missing: link.missing,
  notice: link.missing && CURES[link.missing],
  ...pick(link, ['bound_at', 'bound_by', 'visibility', 'visibility_noted_at', 'shared']),
  inherited_from: link.project_id === projectId ? undefined : link.project_id,
});

export class ListProjectChannelsArgs extends PageArgs {
  @Text({ optional: true, about: 'Its id.' }) project?: string;
  @Text({ optional: true }) project_id?: string;
}

export class ProjectChannels extends Page {
  @ObjectList(Channel) channels!: Channel[];
  @Flag({ about: "Whether it has switched on its parent's channels." }) inherits!: boolean;
}

export const ListProjectChannels = defineQuery({
  name: 'list_project_channels',
  route: 'GET /v1/projects/{project_id}/channels',
  title: 'List channels',
  description: 'Lists where a project talks.',
  authority: 'read',
  args: ListProjectChannelsArgs,
  answer: ProjectChannels,
  tool: {},
});

@Handles(ListProjectChannels)
export class ListProjectChannelsHandler {
  constructor(
    private readonly rooms: Rooms,
    private readonly links: Links,
  ) {}

  async execute({ scene, args }: Call<ListProjectChannelsArgs>): Promise<ProjectChannels> {
    const id = args.project ?? args.project_id;
    if (!id || id !== (args.project_id ?? id))
      throw invalidArgument('project is required, once. Give an id from list_projects.');
    await demandJoined(scene, id);
    await this.rooms.barrier();
    const links = (await this.links.ofProject(scene, id)).filter(({ isDirect }) => !isDirect);
    const { rows, page } = pageOf(links, args);
    return {
      channels: rows.map((link) => channelView(link, id)),
      inherits: await inherits(scene.sql, id),
      ...page,
    };
  }
}

export class ResolveChannelArgs {
  @Text() relay!: string;
  @Text() channel_id!: string;
}

export class ResolvedChannel {
  @Described({ type: 'string', nullable: true }) project_id!: string | null;
  @Flag({ about: 'It is a room of several projects, one of them yours.' }) shared!: boolean;
}

export const ResolveChannel = defineQuery({
  name: 'resolve_channel',
  route: 'GET /v1/channels/resolve',
  title: "Find a channel's project",
  description: 'Gives the one project that a channel is bound to, if you are in it. A shared room has none.',
  authority: 'read',
  args: ResolveChannelArgs,
  answer: ResolvedChannel,
});

@Handles(ResolveChannel)
export class ResolveChannelHandler {
  constructor(
    private readonly rooms: Rooms,
    private readonly links: Links,
  ) {}

  async execute({ scene, args }: Call<ResolveChannelArgs>): Promise<ResolvedChannel> {
    const { sql, actor } = scene;
    const address = addressOf(args);
    await this.rooms.barrier();
    const boundTo = projectsOn(address, await this.links.inEffectOn(scene, [address]));
    const joined = await projectIdsOf(sql, [actor.id]);
    if (!boundTo.some((id) => joined.includes(id) && reaches(actor, id)))
      return { project_id: null, shared: false };
    return { project_id: projectOfTalk(boundTo) ?? null, shared: boundTo.length > 1 };
  }
}
