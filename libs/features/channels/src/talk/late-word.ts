import { Inject, Injectable } from '@nestjs/common';
import { NEVER } from 'rxjs';
import { EventLog, type Reactor, type Sql } from '#event-log';
import { LOG, type Instant, type Log } from '#kernel';
import { RelayKeys } from '../relay-keys.js';
import { record } from './decisions.js';
import { KIND } from './heard.js';
import { relatedTo, selectTalk } from './queries.js';
import { Rooms } from './rooms.js';

const AUTHOR = { principal: 'system', credential: 'system:channels', causation: { verb: 'heed_relay' } };

/**
 * State that arrived while the relay's key was unknown could destroy nothing. Keys are set only at a start, so each
 * start carries out what that state says: the text of direct messages goes, and so does what moderators deleted.
 */
@Injectable()
export class LateWord {
  private reactor?: Reactor;

  constructor(
    private readonly eventLog: EventLog,
    private readonly rooms: Rooms,
    private readonly relayKeys: RelayKeys,
    @Inject(LOG) private readonly log: Log,
  ) {}

  start(): void {
    const waiting = this.relayKeys.all();
    if (waiting.length === 0) return;
    const step = async (): Promise<boolean> => {
      if (waiting.length === 0) return false;
      await this.heed(...waiting[0]);
      waiting.shift();
      return true;
    };
    this.reactor = this.eventLog.react('channel state', NEVER, step, this.log);
  }

  async stop(): Promise<void> {
    await this.reactor?.stop();
  }

  private async heed(relay: string, key: string): Promise<void> {
    await this.eventLog.ledger.barrier();
    await this.eventLog.channels.commit(async (sql, { now }) => ({
      events: (await this.overdue(sql, relay, key, now)).map((event) => ({ ...AUTHOR, ...event })),
      result: null,
    }));
  }

  private async overdue(
    sql: Sql,
    relay: string,
    key: string,
    now: Instant,
  ): Promise<ReturnType<typeof record>> {
    const states = await selectTalk(
      sql,
      `relay = $1 AND pubkey = $2 AND (kind = ${KIND.moderators} OR kind = ${KIND.metadata} AND says_direct)`,
      [relay, key],
    );
    const related = await relatedTo(sql, relay, states);
    return record([], related, await this.rooms.circumstancesOf(sql, related, [], now));
  }
}
