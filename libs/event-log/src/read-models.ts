import { createHash } from 'node:crypto';
import { READ_MODEL_SCHEMA } from '#database';
import { CHECKPOINT_TABLE, lockStream, type Checkpoint } from './checkpoint.js';
import { EMPTY_HEAD, type StreamName } from './events.js';
import type { Projection } from './projection.js';
import { insertRows, type Sql } from './sql.js';

export type Projections = Record<StreamName, Projection[]>;

const STREAMS: StreamName[] = ['ledger', 'usage'];
const START: Checkpoint = { ...EMPTY_HEAD, recordedAt: new Date(0).toISOString(), changedAt: {} };

const statementsOf = (projections: Projections): string[] => [
  CHECKPOINT_TABLE,
  ...STREAMS.flatMap((stream) => projections[stream].map(({ tables }) => tables)),
];

/** Names the shape and meaning of all the read models. Tables of another layout are rebuilt, never migrated. */
export function layoutOf(projections: Projections): string {
  const versions = STREAMS.flatMap((stream) =>
    projections[stream].map(({ name, version }) => [name, version]),
  );
  return createHash('sha256')
    .update(JSON.stringify([versions, statementsOf(projections)]))
    .digest('hex');
}

async function areUsable(sql: Sql, projections: Projections): Promise<boolean> {
  const expected = statementsOf(projections).flatMap((text) => text.match(/(?<=CREATE TABLE )\w+/g) ?? []);
  const tables = await sql.query<unknown[]>(
    'SELECT 1 FROM pg_tables WHERE schemaname = $1 AND tablename::text = ANY($2::text[])',
    [READ_MODEL_SCHEMA, expected],
  );
  if (tables.length < expected.length) return false;
  const current = await sql.query<unknown[]>('SELECT 1 FROM checkpoints WHERE layout = $1', [
    layoutOf(projections),
  ]);
  return current.length === STREAMS.length;
}

/** Replaces missing or outdated read models by empty ones, which the next catch-up fills. */
export function prepareReadModels(pool: Sql, projections: Projections): Promise<void> {
  return pool.transaction(async (sql) => {
    for (const stream of STREAMS) await lockStream(sql, stream);
    if (await areUsable(sql, projections)) return;
    await sql.query(`
      DROP SCHEMA IF EXISTS ${READ_MODEL_SCHEMA} CASCADE;
      CREATE SCHEMA ${READ_MODEL_SCHEMA};
      SET LOCAL search_path = ${READ_MODEL_SCHEMA}`);
    for (const statement of statementsOf(projections)) await sql.query(statement);
    const layout = layoutOf(projections);
    await insertRows(
      sql,
      'checkpoints',
      STREAMS.map((stream) => ({ stream, layout, position: START })),
    );
  });
}
