import { NOBODY } from '#channels';
import { EventLog, type Recorded } from '#event-log';
import { UsageRecorder } from '#usage';
import {
  defineQuery,
  Described,
  Handles,
  isId,
  ObjectList,
  Pager,
  Text,
  Time,
  type Actor,
  type Call,
} from '#verbs';
import { AuditArgs, auditedToken, AuditPage } from '../audited-token.js';
import { memoriesShownIn, shownData } from '../shown.js';
import { cursorOf, trailOf } from './trail.js';

export class WriteEvent {
  @Text() event_id!: string;
  @Text() type!: string;
  @Text({ about: 'The verb that was called.' }) verb!: string;
  @Text({ about: 'The id of the memory, grant or other thing.' }) subject!: string;
  @Text() owner_user_id!: string;
  @Time() recorded_at!: string;
  @Described({ type: 'object' }) data!: object;
  @Described(
    { type: 'object' },
    { optional: true, about: "Only for the token's principal, and until erased." },
  )
  text?: unknown;
}

export class Writes extends AuditPage {
  @ObjectList(WriteEvent) events!: WriteEvent[];
}

export const AuditWrites = defineQuery({
  name: 'audit_writes',
  route: 'GET /v1/audit/tokens/{token_id}/writes',
  title: 'Audit what a token wrote',
  description: 'Lists every change that a token made, oldest first.',
  authority: 'read_account',
  args: AuditArgs,
  answer: Writes,
});

/** A reversal repeats another principal's earlier text, which whoever imposed the quarantine never saw. */
const isBorrowed = ({ causation, owner, principal }: Recorded): boolean =>
  causation.reverses !== undefined && owner !== principal;

/** Whether it is a channel message. The channel's rules decide who reads that, and forwarding it gives no right to. */
const isTalk = ({ owner }: Recorded): boolean => owner === NOBODY;

/** What an owner token wrote about others, such as the addresses of those it invited, is not a weaker token's to read. */
const isBeyondToken = ({ owner, credential }: Recorded, { id, token }: Actor): boolean =>
  owner !== id && credential !== token.id && token.role !== 'owner';

const showsText = (event: Recorded, actor: Actor): boolean =>
  !isBorrowed(event) && !isTalk(event) && !isBeyondToken(event, actor);

function eventView(event: Recorded, withText: boolean): WriteEvent {
  const { id, type, causation, subject, owner, recorded_at, text } = event;
  return {
    event_id: id,
    type,
    verb: causation.verb,
    subject,
    owner_user_id: owner,
    recorded_at,
    data: shownData(event),
    text: withText ? text : undefined,
  };
}

const isCount = (part: unknown): boolean =>
  Number.isInteger(part) && (part as number) >= 0 && (part as number) < 1e14;

@Handles(AuditWrites)
export class AuditWritesHandler {
  constructor(
    private readonly log: EventLog,
    private readonly usage: UsageRecorder,
  ) {}

  async execute(call: Call<AuditArgs>): Promise<Writes> {
    const { actor } = call.scene;
    const token = await auditedToken(call.scene, call.args.token_id);
    const pager = new Pager(call.args, [isCount, isId, isCount]);
    const { rows, page } = pager.cut(await trailOf(this.log, call.args, pager), cursorOf);
    const events = rows.map((event) =>
      eventView(event, token.user_id === actor.id && showsText(event, actor)),
    );
    this.usage.recordOpened(call, memoriesShownIn(events));
    return { token, events, ...page };
  }
}
