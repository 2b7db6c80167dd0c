import { Database } from '#database';
import { demandOwnLog, SqlEventStore, type EventStore } from '#event-log';
import type { Log } from '#kernel';
import type { Storage } from '#replay';
import type { Settings } from '#settings';
import { ENTITIES, MIGRATIONS } from './features.js';

export interface OpenStorage extends Storage {
  database: Database;
  close(): Promise<void>;
}

/** The injection token of the storage. */
export const STORAGE = Symbol('Storage');

type StorageSettings = Pick<Settings, 'dataDir' | 'databaseUrl' | 'eventstoreUrl'>;

/** The gRPC client is slow to load, so only a start that needs it does. */
async function openStore(url: string | undefined, log: Log): Promise<EventStore> {
  return url ? (await import('#eventstoredb')).EventStoreDbStore.open(url, log) : new SqlEventStore();
}

/** For the embedded database, the caller holds the data folder's lock. */
export async function openStorage(
  { dataDir, databaseUrl, eventstoreUrl }: StorageSettings,
  log: Log,
): Promise<OpenStorage> {
  const store = await openStore(eventstoreUrl, log);
  let database: Database | undefined;
  const close = async (): Promise<void> => {
    await store.close?.();
    await database?.close();
  };
  try {
    database = await Database.open({
      url: databaseUrl,
      dataDir,
      entities: ENTITIES,
      migrations: MIGRATIONS,
      log,
    });
    const sql = database.dataSource.manager;
    await demandOwnLog(sql, store);
    return { database, sql, store, close };
  } catch (error) {
    await close();
    throw error;
  }
}
