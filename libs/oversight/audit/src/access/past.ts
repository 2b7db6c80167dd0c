import { queryRecords, type Sql } from '#event-log';
import type { PrincipalRow } from '#identity';
import type { Instant } from '#kernel';
import { STATE_COLUMNS, type Grant, type MemoryFacts } from '#memory';
import type { Origin } from '#sharing';
import type { AccessFacts } from './projection.js';

/** The ledger up to this revision, and within that, up to this time. */
export interface Moment {
  revision: number;
  time?: Instant;
}

export interface PastGrant extends Grant {
  origin: Origin;
  revoked: boolean;
  grantee_marked: boolean;
  grantee_stopped: boolean;
}

/** All that decided who saw one memory. */
export interface Past {
  /** Absent if it had not been written. */
  memory?: MemoryFacts;
  /** Oldest first. Each may or may not have named the memory. */
  grants: PastGrant[];
  sharing_on: boolean;
  owner_stopped: boolean;
}

const bounds = ({ revision, time }: Moment): unknown[] => [revision, time ?? 'infinity'];

export async function memoryAt(sql: Sql, id: string, moment: Moment): Promise<MemoryFacts | undefined> {
  const columns = `id, owner_id, ${STATE_COLUMNS}, changed_revision, changed_at`;
  const [memory] = await queryRecords<MemoryFacts>(
    sql,
    `SELECT *, (SELECT sensitive FROM memories WHERE id = $3) AS sensitive
     FROM (SELECT ${columns} FROM memories UNION ALL SELECT ${columns} FROM past_states) states
     WHERE changed_revision <= $1 AND changed_at <= $2 AND id = $3 ORDER BY changed_revision DESC LIMIT 1`,
    [...bounds(moment), id],
  );
  return memory;
}

async function factsAt(sql: Sql, subjects: string[], moment: Moment): Promise<Map<string, AccessFacts>> {
  const rows = await sql.query<{ subject: string; facts: AccessFacts }[]>(
    'SELECT subject, facts FROM access_changes WHERE revision <= $1 AND recorded_at <= $2 AND subject = ANY($3) ORDER BY revision',
    [...bounds(moment), subjects],
  );
  const merged = new Map<string, AccessFacts>();
  for (const { subject, facts } of rows) merged.set(subject, { ...merged.get(subject), ...facts });
  return merged;
}

async function wasSharingOn(sql: Sql, moment: Moment): Promise<boolean> {
  const [last] = await sql.query<{ is_on: boolean }[]>(
    'SELECT is_on FROM sharing_switches WHERE revision <= $1 AND recorded_at <= $2 ORDER BY revision DESC LIMIT 1',
    bounds(moment),
  );
  return last?.is_on ?? false;
}

/** It judges no access. */
export async function pastOf(sql: Sql, memoryId: string, owner: PrincipalRow, moment: Moment): Promise<Past> {
  const stored = await queryRecords<Grant & { origin: Origin; grantee_line: string[] }>(
    sql,
    `SELECT g.id, grantor_id, grantee_id, context_id, project_id, bound_project_id, bound_context_id, within_project_ids,
       expires_at, origin, grantee.owner_ids || grantee.id AS grantee_line
     FROM grants g JOIN principals grantee ON grantee.id = grantee_id
     WHERE g.revision <= $1 AND recorded_at <= $2 AND grantor_id = $3
       AND (memory_id IS NULL OR memory_id = $4 OR $4 = ANY(earlier_memory_ids))
     ORDER BY g.revision`,
    [...bounds(moment), owner.id, memoryId],
  );
  const ownerLine = [owner.id, ...owner.owner_ids];
  const subjects = [...ownerLine, ...stored.flatMap(({ id, grantee_line }) => [id, ...grantee_line])];
  const facts = await factsAt(sql, subjects, moment);
  const isStopped = (line: string[]): boolean => line.some((id) => facts.get(id)?.disabled);
  return {
    memory: await memoryAt(sql, memoryId, moment),
    grants: stored.map(({ grantee_line, ...grant }) => ({
      ...grant,
      memory_id: facts.get(grant.id)?.memory_id,
      revoked: facts.get(grant.id)?.revoked ?? false,
      grantee_marked: facts.get(grant.grantee_id)?.grantee ?? false,
      grantee_stopped: isStopped(grantee_line),
    })),
    sharing_on: await wasSharingOn(sql, moment),
    owner_stopped: isStopped(ownerLine),
  };
}
