import { randomBytes } from 'node:crypto';
import pg from 'pg';

export interface TestDatabase {
  url: string;
  drop(): Promise<void>;
}

async function run(url: string, sql: string): Promise<void> {
  const client = new pg.Client({ connectionString: url });
  await client.connect();
  try {
    await client.query(sql);
  } finally {
    await client.end();
  }
}

/**
 * A fresh, empty database on the server that ENGRAM_TEST_DATABASE_URL names, or undefined without that variable.
 * `clauses` follow CREATE DATABASE.
 */
export async function createTestDatabase(clauses = ''): Promise<TestDatabase | undefined> {
  const serverUrl = process.env.ENGRAM_TEST_DATABASE_URL;
  if (!serverUrl) return undefined;
  const name = `engram_test_${randomBytes(8).toString('hex')}`;
  await run(serverUrl, `CREATE DATABASE ${name} ${clauses}`);
  const url = new URL(serverUrl);
  url.pathname = `/${name}`;
  return { url: url.href, drop: () => run(serverUrl, `DROP DATABASE IF EXISTS ${name} WITH (FORCE)`) };
}
