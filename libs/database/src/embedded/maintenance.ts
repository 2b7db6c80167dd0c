import type { DataSource } from 'typeorm';
import type { Log } from '#kernel';

const INTERVAL_MS = 1_000;
const CHECKPOINT_AFTER_BYTES = 64 * 2 ** 20;

const LOG_SINCE_CHECKPOINT = `SELECT (pg_current_wal_lsn() - redo_lsn)::int8 AS bytes FROM pg_control_checkpoint()`;

// Thresholds in the manner of autovacuum: they grow with the table, so a bulk load pays a logarithmic number
// of times. The catalogs are included, since every rebuild of the read models leaves dead rows in them.
const TABLES_DUE = `
  SELECT oid::regclass::text AS name FROM pg_class
  WHERE relkind = 'r' AND relname <> 'pg_statistic'
    AND (pg_stat_get_mod_since_analyze(oid) > 500 + 0.2 * reltuples
      OR pg_stat_get_dead_tuples(oid) > 500 + 0.2 * reltuples)`;

/** Does once what PostgreSQL's checkpointer and autovacuum would, neither of which runs in PGlite. */
export async function maintainOnce(dataSource: DataSource): Promise<void> {
  const [{ bytes }] = await dataSource.query<{ bytes: number }[]>(LOG_SINCE_CHECKPOINT);
  if (bytes > CHECKPOINT_AFTER_BYTES) await dataSource.query('CHECKPOINT');
  for (const { name } of await dataSource.query<{ name: string }[]>(TABLES_DUE)) {
    await dataSource.query(`VACUUM (ANALYZE) ${name}`);
  }
}

export function scheduleMaintenance(dataSource: DataSource, log: Log): () => void {
  let stopped = false;
  const timer = setTimeout(() => {
    void maintainOnce(dataSource)
      .catch((error: unknown) => stopped || log.warn({ error }, 'Upkeep of the embedded database failed'))
      .then(() => stopped || timer.refresh());
  }, INTERVAL_MS).unref();
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}
