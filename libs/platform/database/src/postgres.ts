import type { Socket } from 'node:net';
import pg from 'pg';
import { StartupError } from '#kernel';
import type { Backend } from './backend.js';
import { isDatabaseUnavailable } from './unavailable.js';

const POOL_SIZE = 14;
const CONNECT_TIMEOUT_MS = 10_000;

/** A server that says nothing for this long is given up on, even if its host still answers. */
const SILENCE_TIMEOUT_MS = 150_000;

// A node that hangs or is cut off must not keep its locks, nor anybody wait on one for ever.
const TIMEOUTS = `
  SELECT set_config(name, value, false) FROM pg_settings JOIN (VALUES
    ('lock_timeout', '30s'), ('idle_in_transaction_session_timeout', '45s'), ('idle_session_timeout', '45s')
  ) AS wanted (name, value) USING (name)`;

async function setUpConnection(client: pg.ClientBase): Promise<void> {
  const socket = (client as pg.Client).connection.stream as Socket;
  socket.setTimeout(SILENCE_TIMEOUT_MS, () => socket.destroy());
  await client.query(TIMEOUTS);
}

const CURES: Record<string, string> = {
  '28000': 'Check the user in ENGRAM_DATABASE_URL, and that pg_hba.conf admits it from this host.',
  '28P01': 'Check the user and password in ENGRAM_DATABASE_URL.',
  '3D000': `Create it (CREATE DATABASE ... ENCODING 'UTF8'), or correct its name in ENGRAM_DATABASE_URL.`,
  '42501': 'Make the user in ENGRAM_DATABASE_URL the owner of the database.',
  '25006': 'Point ENGRAM_DATABASE_URL at the primary server, not at a read-only one.',
  '53300': 'Free some connections, or raise max_connections.',
};

/** Where the URL leads, by pg's own reading of it and without its credentials. */
function addressOf(url: string): string {
  try {
    if (!/^postgres(ql)?:\/\//.test(url)) throw new TypeError();
    const { host, port, database } = new pg.Client({ connectionString: url });
    // A password with a bare "/" is read as a port and a path, which must not be printed.
    if (database?.includes('@')) throw new TypeError();
    return `${host}:${port}`;
  } catch {
    throw new StartupError(
      'ENGRAM_DATABASE_URL cannot be read. Write it as postgres://user:password@host:5432/database, ' +
        'percent-encode special characters in the password, and check that any certificate file it names exists.',
    );
  }
}

function explain(address: string, error: unknown): StartupError {
  const { code = '', message } = error as NodeJS.ErrnoException;
  const cure =
    CURES[code] ??
    (isDatabaseUnavailable(error)
      ? 'Check that it is running, and the host and port in ENGRAM_DATABASE_URL.'
      : `Check ENGRAM_DATABASE_URL (password, sslmode) and the server's log.`);
  return new StartupError(`PostgreSQL at ${address} cannot be used: ${message || code}. ${cure}`, {
    cause: error,
  });
}

export function postgresBackend(url: string): Backend {
  const address = addressOf(url);
  return {
    kind: 'postgres',
    pool: {
      connectionString: url,
      application_name: 'engram',
      max: POOL_SIZE,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
    },
    onConnect: setUpConnection,
    explain: (error) => explain(address, error),
  };
}
