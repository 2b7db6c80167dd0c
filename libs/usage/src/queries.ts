import type { Sql } from '#event-log';

export type Use = [memoryId: string, count: number, lastUsedMs: number, changedRevision: number];

/** One reader's use of memories, where it has changed after a revision of the usage stream. */
export async function usesSince(sql: Sql, readerId: string, afterRevision: number): Promise<Use[]> {
  const [{ uses }] = await sql.query<{ uses: Use[] | null }[]>(
    `SELECT json_agg(json_build_array(
       memory_id, recall_count, round(date_part('epoch', last_recalled_at) * 1000), changed_revision)) AS uses
     FROM memory_uses WHERE reader_id = $1 AND changed_revision > $2`,
    [readerId, afterRevision],
  );
  return uses ?? [];
}
