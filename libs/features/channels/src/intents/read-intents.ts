import { Injectable } from '@nestjs/common';
import { notFound, type Instant } from '#kernel';
import { InboxSources, type InboxItem, type InboxSource } from '#review';
import {
  Choice,
  defineQuery,
  Described,
  Handles,
  holds,
  Nested,
  ObjectList,
  Page,
  PageArgs,
  Text,
  Time,
  Whole,
  type Call,
  type Scene,
} from '#verbs';
import { pageOf } from '../paging.js';
import { eventToSign, INTENT_STATUSES, statusOf, type Intent, type IntentStatus } from './decisions.js';
import { INTENT_KINDS, type IntentKind } from './events.js';
import { intentsProjection, selectIntents } from './projection.js';

export class EventToSign {
  @Whole() kind!: number;
  @Described({ type: 'array', items: { type: 'array', items: { type: 'string' } } }) tags!: string[][];
  @Text() content!: string;
}

export class IntentView {
  @Text() intent_id!: string;
  @Choice(INTENT_KINDS) kind!: IntentKind;
  @Choice(INTENT_STATUSES) status!: IntentStatus;
  @Text() relay!: string;
  @Text() channel_id!: string;
  @Text({ optional: true, about: 'The project to which the new channel is bound.' }) project_id?: string;
  @Text({ optional: true, about: 'Who is enrolled.' }) user_id?: string;
  @Time() recorded_at!: string;
  @Time() expires_at!: string;
  @Nested(EventToSign, { about: 'What to sign and publish.' }) event!: EventToSign;
  @Text({ optional: true, about: 'The signed event that completed it.' }) event_id?: string;
}

export function intentView(intent: Intent, now: Instant): IntentView {
  const { id, kind, relay, channel_id, project_id, user_id, recorded_at, expires_at, event_id } = intent;
  const facts = { kind, relay, channel_id, project_id, user_id, recorded_at, expires_at, event_id };
  return { intent_id: id, status: statusOf(intent, now), ...facts, event: eventToSign(intent) };
}

export async function demandIntent({ sql, actor }: Scene, id: string): Promise<Intent> {
  const [intent] = await selectIntents(sql, 'id = $1 AND actor_id = $2', [id, actor.id]);
  if (!intent) throw notFound('intent', id);
  return intent;
}

export const pendingIntents = ({ sql, actor, now }: Scene): Promise<Intent[]> =>
  selectIntents(sql, `actor_id = $1 AND status = 'pending' AND expires_at > $2`, [actor.id, now]);

export class ListIntentsArgs extends PageArgs {
  @Choice(INTENT_STATUSES, { optional: true }) status?: IntentStatus;
}

export class Intents extends Page {
  @ObjectList(IntentView) intents!: IntentView[];
}

export const ListIntents = defineQuery({
  name: 'list_intents',
  route: 'GET /v1/intents',
  title: 'List intents',
  description: 'Lists your intents, oldest first.',
  authority: 'read_account',
  args: ListIntentsArgs,
  answer: Intents,
});

@Handles(ListIntents)
export class ListIntentsHandler {
  async execute({ scene: { sql, actor, now }, args }: Call<ListIntentsArgs>): Promise<Intents> {
    const all = await selectIntents(sql, 'actor_id = $1', [actor.id]);
    // The cursor's intent keeps its place though its status has changed since.
    const { rows, page } = pageOf(
      all,
      args,
      (intent) => !args.status || statusOf(intent, now) === args.status,
    );
    return { intents: rows.map((intent) => intentView(intent, now)), ...page };
  }
}

export class GetIntentArgs {
  @Text() intent_id!: string;
}

export const GetIntent = defineQuery({
  name: 'get_intent',
  route: 'GET /v1/intents/{intent_id}',
  title: 'Open an intent',
  description: 'Gives one of your intents, with the event to sign.',
  authority: 'read_account',
  args: GetIntentArgs,
  answer: IntentView,
});

@Handles(GetIntent)
export class GetIntentHandler {
  async execute({ scene, args }: Call<GetIntentArgs>): Promise<IntentView> {
    return intentView(await demandIntent(scene, args.intent_id), scene.now);
  }
}

@Injectable()
export class WaitingIntents implements InboxSource {
  readonly category = 'approvals';
  readonly projection = intentsProjection.name;

  constructor(sources: InboxSources) {
    sources.added.push(this);
  }

  async waiting(scene: Scene): Promise<InboxItem[]> {
    if (!holds(scene.actor, 'read_account')) return [];
    return (await pendingIntents(scene)).map(
      ({ id, kind, name, user_id, channel_id, project_id, recorded_at }) => ({
        item_id: id,
        kind: 'intent',
        category: this.category,
        title: `Sign with engram intents: ${kind === 'create_channel' ? `create the channel ${name}` : `enrol ${user_id} in ${channel_id}`}`,
        requested_by: scene.actor.id,
        project_id,
        recorded_at,
        action: { tools: ['get_intent', 'cancel_intent'], args: { intent_id: id } },
      }),
    );
  }
}
