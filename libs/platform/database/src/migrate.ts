import { MigrationExecutor, type DataSource, type QueryRunner } from 'typeorm';
import { StartupError, VERSION } from '#kernel';
import { MAIN_SCHEMA } from './schemas.js';

// The two-key form has a key space of its own, apart from advisory locks taken with one bigint.
const MIGRATION_LOCK = `SELECT pg_advisory_xact_lock(hashtext('engram'), hashtext('migrations'))`;

async function requireUtf8(runner: QueryRunner): Promise<void> {
  const [{ server_encoding: encoding }] =
    await runner.manager.query<{ server_encoding: string }[]>('SHOW server_encoding');
  if (encoding === 'UTF8') return;
  throw new StartupError(
    `The database's encoding is ${encoding}, and Engram needs UTF8. ` +
      `Create one with: CREATE DATABASE engram ENCODING 'UTF8' TEMPLATE template0`,
  );
}

async function refuseUnknownMigrations(dataSource: DataSource, executor: MigrationExecutor): Promise<void> {
  const known = new Set(
    dataSource.migrations.map((migration) => migration.name ?? migration.constructor.name),
  );
  const unknown = (await executor.getExecutedMigrations()).filter(({ name }) => !known.has(name));
  if (unknown.length === 0) return;
  throw new StartupError(
    `The database holds migrations that Engram ${VERSION} does not know ` +
      `(${unknown.map(({ name }) => name).join(', ')}), so a newer release has written to it. ` +
      `Upgrade Engram, or restore a backup from before that release.`,
  );
}

/** Brings the schema up to date in one transaction. Nodes that start together take turns. */
export async function migrate(dataSource: DataSource): Promise<void> {
  await dataSource.transaction(async (manager) => {
    const runner = manager.queryRunner!;
    await requireUtf8(runner);
    await runner.query(MIGRATION_LOCK);
    await runner.query(`CREATE SCHEMA IF NOT EXISTS ${MAIN_SCHEMA}`);
    const executor = new MigrationExecutor(dataSource, runner);
    await refuseUnknownMigrations(dataSource, executor);
    await executor.executePendingMigrations();
  });
}
