import { queryRecords, type Sql } from '#event-log';
import type { AskedText, ReadFacts } from './events.js';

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

export interface RecordedRecall extends Omit<ReadFacts, 'reinforce'> {
  id: string;
  reader_id: string;
  credential: string;
  scores: number[];
  situation: NonNullable<ReadFacts['situation']>;
  /** Absent once erased. */
  asked?: AskedText;
}

/** It judges no access. */
export async function loadRecall(sql: Sql, id: string): Promise<RecordedRecall | undefined> {
  const [recall] = await queryRecords<RecordedRecall>(
    sql,
    `SELECT id, reader_id, credential, read_at, ledger_revision, memory_ids, scores, situation, cut, asked
     FROM reads WHERE id = $1 AND situation IS NOT NULL`,
    [id],
  );
  return recall;
}
