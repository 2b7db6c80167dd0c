import { Injectable } from '@nestjs/common';
import { EventLog, type NewEvent, type Sql } from '#event-log';
import { authorOf, type Call } from '#verbs';

/** Writes to the stream `channels`, whose lock does not hold the ledger still. */
@Injectable()
export class ChannelWriter {
  constructor(private readonly log: EventLog) {}

  /** Checks the caller again after slow work, which a revocation may have overtaken. */
  async renewed<Args>(call: Call<Args>): Promise<Call<Args>> {
    return { ...call, scene: await call.renew() };
  }

  /** Answers with the events that were stored. */
  async write<Event extends NewEvent>(call: Call, decide: (sql: Sql) => Promise<Event[]>): Promise<Event[]> {
    const author = authorOf(call);
    const { result } = await this.log.channels.commit(async (sql) => {
      const events = await decide(sql);
      return { events: events.map((event) => ({ ...author, ...event })), result: events };
    });
    return result;
  }
}
