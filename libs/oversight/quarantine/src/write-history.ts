import { commitStartOf } from '#audit';
import { WriteHistory } from '#contradictions';
import type { Sql } from '#event-log';
import { idsOf } from '#kernel';
import { MEMORY_FACTS } from '#memory';

export class StoredWriteHistory extends WriteHistory {
  readonly commitStartOf = commitStartOf;

  async quarantinedAmong(sql: Sql, ids: string[]): Promise<Set<string>> {
    const rows = await sql.query<{ id: string }[]>(
      `SELECT m.id FROM ${MEMORY_FACTS} m JOIN quarantines q ON m.credential = ANY(q.credentials)
     WHERE m.id = ANY($1) AND q.undone_at IS NULL AND m.revision < q.revision AND coalesce(m.recorded_at >= q.since, true)`,
      [ids],
    );
    return new Set(idsOf(rows));
  }
}
