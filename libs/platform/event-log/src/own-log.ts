import { READ_MODEL_SCHEMA } from '#database';
import { StartupError } from '#kernel';
import type { EventStore } from './event-store.js';
import type { Head } from './events.js';
import type { Sql } from './sql.js';
import { isRestoreUnfinished } from './transfer.js';

const TO_MOVE =
  'To move a log, run engram backup with the settings that it has now, then engram restore into an empty database with the new ones.';

async function hasRows(sql: Sql, table: 'events' | 'seal_keys'): Promise<boolean> {
  return (await sql.query<unknown[]>(`SELECT 1 FROM ${table} LIMIT 1`)).length > 0;
}

/** How far the read models have followed the ledger, if there are any. */
async function projectedHead(sql: Sql): Promise<Head | undefined> {
  const table = `${READ_MODEL_SCHEMA}.checkpoints`;
  const [{ found }] = await sql.query<{ found: unknown }[]>('SELECT to_regclass($1) AS found', [table]);
  if (!found) return undefined;
  const rows = await sql.query<{ position: Head }[]>(`SELECT position FROM ${table} WHERE stream = 'ledger'`);
  return rows[0]?.position;
}

/**
 * Says how the database and the event store fail to belong together, if they do. Another node may be writing keys,
 * then events, then read models, so they are read here in the reverse order.
 */
async function findMixUp(sql: Sql, store: EventStore): Promise<string | undefined> {
  const isExternal = !store.joinsTransaction;
  if (isExternal && (await hasRows(sql, 'events')))
    return 'This database holds its own log, but ENGRAM_EVENTSTORE_URL is set. Unset it.';
  if (await isRestoreUnfinished(sql)) return undefined;

  const head = await projectedHead(sql);
  // Beside read models that are still empty, keys are those of a first append that failed.
  const hasHadLog = head ? head.revision > 0 : await hasRows(sql, 'seal_keys');
  const hasLog = (await store.lastRevision(sql, 'ledger')) > 0;
  if (!isExternal) {
    if (hasLog || !hasHadLog) return undefined;
    return 'This database holds the keys or read models of a log that is elsewhere. Set ENGRAM_EVENTSTORE_URL to where it is.';
  }
  if (hasLog && !(await hasRows(sql, 'seal_keys')))
    return 'The event store holds a log whose keys are not in this database. Use its database, or another streamPrefix in ENGRAM_EVENTSTORE_URL.';
  if (!hasHadLog) return undefined;
  const isOwn = head
    ? (await store.read(sql, 'ledger', head.revision - 1, 1))[0]?.hash === head.hash
    : hasLog;
  if (isOwn) return undefined;
  return 'The event store does not hold the log of this database, or not all of it. Check the host and streamPrefix in ENGRAM_EVENTSTORE_URL.';
}

/** On the wrong log a server would start a second history, with a new administrator, beside the first one's keys. */
export async function demandOwnLog(sql: Sql, store: EventStore): Promise<void> {
  const mixUp = await findMixUp(sql, store);
  if (mixUp) throw new StartupError(`${mixUp} ${TO_MOVE}`);
}
