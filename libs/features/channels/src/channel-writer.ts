import { Injectable } from '@nestjs/common';
import { EventLog, type NewEvent, type Sql } from '#event-log';
import { Actors, authorOf, demand, type Call, type Scene } from '#verbs';

/** Writes to the stream `channels`, whose lock does not hold the ledger still. */
@Injectable()
export class ChannelWriter {
  constructor(
    private readonly log: EventLog,
    private readonly actors: Actors,
  ) {}

  /** Checks the caller again after slow work, which a revocation may have overtaken. */
  async renewed<Args>(call: Call<Args>): Promise<Call<Args>> {
    const scene: Scene = await this.actors.authenticate(call.secret);
    demand(scene.actor, call.verb.authority);
    return { ...call, scene };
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
