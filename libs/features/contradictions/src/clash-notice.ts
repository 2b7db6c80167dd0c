import { Inject, Injectable } from '@nestjs/common';
import { EventLog } from '#event-log';
import { LOG, type Log } from '#kernel';
import { RETIRED_ON_A_CLASH, selectContradictions } from './queries.js';

/**
 * Warns at start-up if an earlier release retired memories that may still be true, since their owners may never look
 * in the inbox.
 */
@Injectable()
export class ClashNotice {
  constructor(
    private readonly eventLog: EventLog,
    @Inject(LOG) private readonly log: Log,
  ) {}

  async start(): Promise<void> {
    const state = { sql: this.eventLog.ledger.sql, now: new Date().toISOString() };
    if ((await selectContradictions(state, RETIRED_ON_A_CLASH, [], 1)).length === 0) return;
    this.log.warn(
      {},
      'an earlier release retired memories that may still be true; their owners can review them in the inbox, ' +
        'or with: engram contradiction clashes',
    );
  }

  stop(): Promise<void> {
    return Promise.resolve();
  }
}
