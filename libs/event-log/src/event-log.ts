import type { Log } from '#kernel';
import type { EventStore } from './event-store.js';
import type { StreamName } from './events.js';
import { Journal } from './journal.js';
import { Projector } from './projector.js';
import { layoutOf, prepareReadModels, type Projections } from './read-models.js';
import type { Sql } from './sql.js';

export class EventLog {
  private constructor(
    /** Every domain event, in one order. */
    readonly ledger: Journal,
    /** Who read what. Kept apart so that reading never waits for a write, nor changes the ledger. */
    readonly usage: Journal,
  ) {}

  /** Resolves once the read models are current, replaying the log if they are missing or outdated. */
  static async open(sql: Sql, store: EventStore, projections: Projections, log: Log): Promise<EventLog> {
    await prepareReadModels(sql, projections);
    const layout = layoutOf(projections);
    const openJournal = async (name: StreamName): Promise<Journal> => {
      const journal = new Journal(sql, { name, store, layout, projector: new Projector(projections[name]) });
      await journal.catchUp((revision) => log.info({ stream: name, revision }, 'replaying the log'));
      return journal;
    };
    return new EventLog(await openJournal('ledger'), await openJournal('usage'));
  }

  async idle(): Promise<void> {
    await this.ledger.idle();
    await this.usage.idle();
  }
}
