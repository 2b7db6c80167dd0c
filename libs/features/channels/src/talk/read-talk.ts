import { defineQuery, Handles, ObjectList, Page, PageArgs, Text, type Call } from '#verbs';
import { addressOf } from '../address.js';
import { pageOf } from '../paging.js';
import { isMessage } from './heard.js';
import { selectTalk } from './queries.js';
import { readableIn } from './readers.js';
import { ChannelEvent, eventIdOf, readerIn, Reading } from './reading.js';
import { Rooms } from './rooms.js';
import { inThreadOrder } from './threads.js';

const NO_PROVEN_KEY =
  'You have no proven Nostr key, and so may read no channel. ' +
  'Bind your key, then prove it with POST /v1/bindings/{binding_id}/challenge and /prove.';

export class ListChannelEventsArgs extends PageArgs {
  @Text() relay!: string;
  @Text() channel_id!: string;
  @Text({ optional: true, about: "An event's id: only it and the replies under it." }) thread?: string;
}

export class ChannelEvents extends Page {
  @ObjectList(ChannelEvent) events!: ChannelEvent[];
  @Text({ optional: true }) notice?: string;
}

export const ListChannelEvents = defineQuery({
  name: 'list_channel_events',
  route: 'GET /v1/channel-events',
  title: 'Read a channel',
  description:
    'Lists messages, each before its replies: those that your proven key signed or is mentioned in, ' +
    'and all of them if the relay lists that key as a member.',
  authority: 'read',
  args: ListChannelEventsArgs,
  answer: ChannelEvents,
});

@Handles(ListChannelEvents)
export class ListChannelEventsHandler {
  constructor(
    private readonly rooms: Rooms,
    private readonly reading: Reading,
  ) {}

  async execute(call: Call<ListChannelEventsArgs>): Promise<ChannelEvents> {
    const { scene, args } = call;
    const [address, top] = [addressOf(args), args.thread && eventIdOf(args.thread)];
    const reader = await readerIn(scene);
    if (!reader.bindings.some(({ proven }) => proven))
      return { events: [], next_cursor: null, notice: NO_PROVEN_KEY };
    await this.rooms.barrier();
    const all = await selectTalk(scene.sql, 'relay = $1 AND channel_id = $2', [
      address.relay,
      address.channel_id,
    ]);
    const isReadable = readableIn(await this.rooms.of(scene.sql, address), reader);
    const { rows, page } = pageOf(inThreadOrder(all.filter(isMessage), top).filter(isReadable), args);
    return { events: await this.reading.show(call, rows), ...page };
  }
}

export class GetChannelEventArgs {
  @Text() event_id!: string;
}

export const GetChannelEvent = defineQuery({
  name: 'get_channel_event',
  route: 'GET /v1/channel-events/{event_id}',
  title: 'Open a channel event',
  description: 'Gives one event that you may read, with who signed it.',
  authority: 'read',
  args: GetChannelEventArgs,
  answer: ChannelEvent,
});

@Handles(GetChannelEvent)
export class GetChannelEventHandler {
  constructor(private readonly reading: Reading) {}

  async execute(call: Call<GetChannelEventArgs>): Promise<ChannelEvent> {
    const events = await this.reading.demandReadable(call.scene, [call.args.event_id]);
    return (await this.reading.show(call, events))[0];
  }
}
