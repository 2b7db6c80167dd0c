import {
  insertRows,
  type Authored,
  type EventLog,
  type NewEvent,
  type Projection,
  type Recorded,
  type Sql,
} from '#event-log';
import type { Instant } from '#kernel';

/** `gap_from`: the last run never stopped, so reads since this time may be missing. */
type RecordingStarted = NewEvent<'recording.started', { gap_from?: Instant }>;
type RecordingStopped = NewEvent<'recording.stopped'>;
type RecordingEvent = RecordingStarted | RecordingStopped;

const store = (sql: Sql, events: Recorded[]): Promise<void> =>
  insertRows(
    sql,
    'recordings',
    events.map(({ revision, type, recorded_at, data }) => ({ revision, type, recorded_at, ...data })),
  );

export const recordingsProjection: Projection<RecordingEvent> = {
  name: 'recordings',
  version: 1,
  tables:
    'CREATE TABLE recordings (revision bigint PRIMARY KEY, type text NOT NULL, recorded_at timestamptz NOT NULL, gap_from timestamptz)',
  on: { 'recording.started': store, 'recording.stopped': store },
};

/** The time of the last thing that an unfinished run recorded. */
async function startOfGap(sql: Sql): Promise<Instant | undefined> {
  const [last] = await sql.query<{ type: string; since: Date }[]>(
    `SELECT type, greatest(recorded_at, (SELECT max(read_at) FROM reads)) AS since FROM recordings ORDER BY revision DESC LIMIT 1`,
  );
  return last?.type === 'recording.started' ? last.since.toISOString() : undefined;
}

export async function markRecording(log: EventLog, type: RecordingEvent['type']): Promise<void> {
  await log.usage.commit(async (sql) => {
    const event: Authored = {
      principal: 'system',
      credential: 'system:usage',
      causation: { verb: 'record_usage' },
      type,
      subject: 'usage',
      owner: 'system',
      data: type === 'recording.started' ? { gap_from: await startOfGap(sql) } : {},
    };
    return { events: [event], result: null };
  });
}
