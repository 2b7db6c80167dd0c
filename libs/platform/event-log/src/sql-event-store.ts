import { EventStore, WrongExpectedRevision, type Run, type StoredEvent } from './event-store.js';
import type { StreamName } from './events.js';
import type { Sql } from './sql.js';

const LAST_REVISION = 'SELECT coalesce(max(revision), 0) AS revision FROM events WHERE stream = $1';

export class SqlEventStore extends EventStore {
  readonly joinsTransaction = true;

  async lastRevision(sql: Sql, stream: StreamName): Promise<number> {
    const [{ revision }] = await sql.query<{ revision: number }[]>(LAST_REVISION, [stream]);
    return revision;
  }

  read(sql: Sql, stream: StreamName, afterRevision: number, limit: number): Promise<StoredEvent[]> {
    return sql.query(
      `SELECT revision, body, encode(hash, 'hex') AS hash FROM events
       WHERE stream = $1 AND revision > $2 ORDER BY revision LIMIT $3`,
      [stream, afterRevision, limit],
    );
  }

  override readRuns(sql: Sql, stream: StreamName, runs: Run[]): Promise<StoredEvent[]> {
    return sql.query(
      `SELECT revision, body, encode(hash, 'hex') AS hash
       FROM unnest($2::bigint[], $3::integer[]) WITH ORDINALITY AS run (after, size, place), LATERAL (
         SELECT * FROM events WHERE stream = $1 AND revision > after ORDER BY revision LIMIT size) event
       ORDER BY place, revision`,
      [stream, runs.map(({ afterRevision }) => afterRevision), runs.map(({ count }) => count)],
    );
  }

  async append(sql: Sql, stream: StreamName, expectedRevision: number, events: StoredEvent[]): Promise<void> {
    const [{ appended }] = await sql.query<{ appended: number }[]>(
      `WITH added AS (
         INSERT INTO events (stream, revision, body, hash)
         SELECT $1, revision, body, decode(hash, 'hex')
         FROM jsonb_to_recordset($3::jsonb) AS event (revision bigint, body text, hash text)
         WHERE (${LAST_REVISION}) = $2
         ON CONFLICT DO NOTHING RETURNING 1)
       SELECT count(*) AS appended FROM added`,
      [stream, expectedRevision, JSON.stringify(events)],
    );
    if (appended !== events.length) throw new WrongExpectedRevision();
  }
}
