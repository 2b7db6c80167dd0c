import type { StreamName } from './events.js';
import type { Sql } from './sql.js';

const LOCKS = { ledger: 1, usage: 2, rebuild: 3, channels: 4 };
const LOCK_SPACE = 0x656e67;
const JOB_LOCK_SPACE = LOCK_SPACE + 1;
export const PRESENCE_LOCK_SPACE = LOCK_SPACE + 2;

/** Longer than a call to a model, and shorter than a connection may be silent. A node that hangs loses its turn after this. */
const JOB_TIMEOUT = '2min';

/**
 * Held until the transaction ends. Whoever appends to a stream or projects it holds its lock, on any node.
 * That of the rebuild is taken before any stream's.
 */
export async function lock(sql: Sql, name: keyof typeof LOCKS): Promise<void> {
  await sql.query(`SELECT pg_advisory_xact_lock(${LOCK_SPACE}, ${LOCKS[name]})`);
}

/** Holds the same lock across several transactions of one connection. */
export async function whileLocked<Result>(
  pool: Sql,
  name: StreamName,
  work: (session: Sql) => Promise<Result>,
): Promise<Result> {
  const runner = pool.dataSource.createQueryRunner();
  try {
    await runner.query(`SELECT pg_advisory_lock(${LOCK_SPACE}, ${LOCKS[name]})`);
    return await work(runner.manager);
  } finally {
    // If this fails the connection is gone, and the lock with it.
    await runner.query('SELECT pg_advisory_unlock_all()').catch(() => undefined);
    await runner.release();
  }
}

/** Runs the step unless another node is in a step of that job. A node that dies frees the job with its connection. */
export function unlessTaken(pool: Sql, job: string, step: () => Promise<boolean>): Promise<boolean> {
  return pool.transaction(async (sql) => {
    const [{ is_free }] = await sql.query<{ is_free: boolean }[]>(
      `SELECT pg_try_advisory_xact_lock(${JOB_LOCK_SPACE}, hashtext($1)) AS is_free,
         set_config('idle_in_transaction_session_timeout', '${JOB_TIMEOUT}', true)`,
      [job],
    );
    return is_free && step();
  });
}
