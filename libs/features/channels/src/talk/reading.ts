import { Injectable } from '@nestjs/common';
import { bindingsOfKeys, bindingsOfPrincipals, NOSTR } from '#bindings';
import { idsOf, invalidArgument, notFound } from '#kernel';
import { projectIdsOf } from '#projects';
import { UsageRecorder } from '#usage';
import { Choice, Described, Flag, Text, TextList, Time, Whole, type Call, type Scene } from '#verbs';
import { isHex32 } from '../address.js';
import { holderAt, isLate } from '../holders.js';
import { latestEdit } from './decisions.js';
import { WITHHELD, type Talk, type Withheld } from './events.js';
import { contentsOf, editsOf, talkWithIds } from './queries.js';
import { readableIn, type Reader } from './readers.js';
import { Rooms } from './rooms.js';

export class ChannelEvent {
  @Text() id!: string;
  @Text() relay!: string;
  @Text({ optional: true }) channel_id?: string;
  @Whole() kind!: number;
  @Text() pubkey!: string;
  @Described({ type: 'string', nullable: true }, { about: 'Who held the key when it was signed.' })
  user_id!: string | null;
  @Flag({ optional: true, about: 'That user has only claimed the key.' }) unproven?: boolean;
  @Flag({ optional: true, about: 'It arrived over an hour after that binding ended.' }) late?: boolean;
  @Text({ optional: true, about: 'As last edited.' }) content?: string;
  @Choice(WITHHELD, { optional: true, about: 'Why it has no content.' }) withheld?: Withheld;
  @Whole({ about: 'Seconds since 1970, as the signer claims.' }) created_at!: number;
  @Whole({ optional: true }) edited_at?: number;
  @Time() recorded_at!: string;
  @Text({ optional: true }) reply_to?: string;
  @TextList({ about: 'Public keys.' }) mentions!: string[];
  @Text({ optional: true, about: 'Shown only to those in that project.' }) project_id?: string;
}

export function eventIdOf(text: string): string {
  if (!isHex32(text.toLowerCase()))
    throw invalidArgument("A channel event's id is 64 hex digits. Give the whole id.");
  return text.toLowerCase();
}

export const readerIn = async ({ sql, actor, now }: Scene): Promise<Reader> => ({
  bindings: await bindingsOfPrincipals(sql, NOSTR, [actor.id]),
  pins: actor.token.projectIds,
  now,
});

@Injectable()
export class Reading {
  constructor(
    private readonly rooms: Rooms,
    private readonly usage: UsageRecorder,
  ) {}

  /** What the caller may not read is not found. */
  async demandReadable(scene: Scene, given: string[]): Promise<Talk[]> {
    const ids = given.map(eventIdOf);
    await this.rooms.barrier();
    const stored = await talkWithIds(scene.sql, ids);
    const [roomOf, reader] = [await this.rooms.among(scene.sql, stored), await readerIn(scene)];
    return ids.map((id) => {
      const event = stored.find((each) => each.id === id);
      if (!event || !readableIn(roomOf(event), reader)(event)) throw notFound('channel event', id);
      return event;
    });
  }

  /** For events that the caller has been found to read. It records the read. */
  async show(call: Call, events: Talk[]): Promise<ChannelEvent[]> {
    const { sql, actor } = call.scene;
    const roomOf = await this.rooms.among(sql, events);
    const edits = await editsOf(sql, idsOf(events));
    const bindings = await bindingsOfKeys(sql, NOSTR, [...new Set(events.map(({ pubkey }) => pubkey))]);
    const shownEdits = events.map((event) => latestEdit(event, edits, bindings));
    const contents = await contentsOf(
      sql,
      events.map(({ id }, at) => shownEdits[at]?.id ?? id),
    );
    const joined = await projectIdsOf(sql, [actor.id]);
    const views = events.map((event, at): ChannelEvent => {
      const { id, relay, channel_id, kind, pubkey, created_at, recorded_at, reply_to } = event;
      const holder = holderAt(bindings, pubkey, created_at);
      const withheld = event.withheld ?? (roomOf(event).isDirect ? 'direct' : undefined);
      const edit = shownEdits[at];
      return {
        ...{ id, relay, channel_id, kind, pubkey, created_at, recorded_at, reply_to, withheld },
        user_id: holder?.principal_id ?? null,
        unproven: (holder && !holder.proven) || undefined,
        late: isLate(holder, (edit ?? event).recorded_at) || isLate(holder, recorded_at) || undefined,
        content: withheld ? undefined : contents.get(edit?.id ?? id),
        edited_at: edit?.created_at,
        mentions: event.keys,
        project_id: joined.find((each) => each === event.project_id),
      };
    });
    this.usage.recordOpened(call, idsOf(views.filter(({ content }) => content !== undefined)));
    return views;
  }
}
