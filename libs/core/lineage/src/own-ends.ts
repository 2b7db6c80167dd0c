import { groupBy, partition } from 'es-toolkit';
import { insertRows, queryRecords, type Listener, type Recorded, type Sql } from '#event-log';
import type { Instant } from '#kernel';
import type { BeliefChanged, StoredMemory } from '#memory';

/** A quarantine reverses a restoration, its undoing reverses that, and so on. `last_event_id` ends that chain. */
async function reverse(sql: Sql, commit: Recorded[]): Promise<void> {
  const pairs = commit.flatMap(({ id, causation }) =>
    (causation.reverses ?? []).map((target) => [id, target]),
  );
  await sql.query(
    `UPDATE restorations SET undone = event_id = target OR NOT undone, last_event_id = reversal
     FROM unnest($1::text[], $2::text[]) pair (reversal, target) WHERE target = event_id OR target = last_event_id`,
    [pairs.map(([reversal]) => reversal), pairs.map(([, target]) => target)],
  );
}

async function follow(sql: Sql, events: Recorded<BeliefChanged>[]): Promise<void> {
  const [reversals, others] = partition(events, ({ causation }) => causation.reverses !== undefined);
  const rows = others
    .filter(({ type }) => type === 'memory.restored')
    .map(({ id, subject, revision, data: { valid_to } }) => ({
      event_id: id,
      memory_id: subject,
      revision,
      valid_to,
      undone: false,
      last_event_id: id,
    }));
  await insertRows(sql, 'restorations', rows);
  for (const commit of Object.values(groupBy(reversals, ({ commit }) => commit.id)))
    await reverse(sql, commit);
}

/** Retiring a version overwrites its end, and restoring it may give it another. This keeps each end so given. */
export const restorationsProjection: Listener<BeliefChanged> = {
  name: 'restorations',
  version: 1,
  tables: `
    CREATE TABLE restorations (
      event_id text PRIMARY KEY,
      memory_id text NOT NULL,
      revision bigint NOT NULL,
      valid_to timestamptz,
      undone boolean NOT NULL,
      last_event_id text NOT NULL
    );
    CREATE INDEX ON restorations (memory_id, revision);
    CREATE INDEX ON restorations (last_event_id)`,
  on: {
    'memory.restored': follow,
    'memory.superseded': follow,
    'memory.forgotten': follow,
    'memory.shortened': follow,
  },
};

/** The end that a version was last given while current, leaving out what a quarantine has undone. */
export async function ownEndOf(sql: Sql, version: StoredMemory): Promise<Instant | undefined> {
  if (version.status === 'current') return version.valid_to;
  const [restoration] = await queryRecords<{ valid_to?: Instant }>(
    sql,
    'SELECT valid_to FROM restorations WHERE memory_id = $1 AND NOT undone ORDER BY revision DESC LIMIT 1',
    [version.id],
  );
  return restoration ? restoration.valid_to : version.stated_valid_to;
}
