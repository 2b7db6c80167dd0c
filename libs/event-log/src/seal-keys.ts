import { byteaOf, insertRows, type Sql } from './sql.js';

export interface SealKey {
  eventId: string;
  subject: string;
  derivedFrom?: string[];
  key: Buffer;
}

export function storeKeys(sql: Sql, keys: SealKey[]): Promise<void> {
  const rows = keys.map(({ eventId, subject, derivedFrom, key }) => ({
    event_id: eventId,
    subject,
    derived_from: derivedFrom?.length ? derivedFrom : undefined,
    key: byteaOf(key.toString('hex')),
  }));
  return insertRows(sql, 'seal_keys', rows);
}

/** Keys by event id. An erased key is `null`; a lost one is absent. */
export async function loadKeys(sql: Sql, eventIds: string[]): Promise<Map<string, Buffer | null>> {
  if (eventIds.length === 0) return new Map();
  const rows = await sql.query<{ event_id: string; key: Buffer | null }[]>(
    'SELECT event_id, key FROM seal_keys WHERE event_id = ANY($1::uuid[])',
    [eventIds],
  );
  return new Map(rows.map((row) => [row.event_id, row.key]));
}
