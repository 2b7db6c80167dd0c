import type { Instant } from '#kernel';
import type { NewEvent } from './events.js';
import type { Sql } from './sql.js';

/** Every projection that holds text of the subject, or text derived from it, drops that text on this event. */
export type TextErased = NewEvent<'text.erased'>;

export const textErased = (subject: string, owner: string): TextErased => ({
  type: 'text.erased',
  subject,
  owner,
  data: {},
});

/** Swaps the keys of these subjects' events, and of events derived from them, for tombstones. */
export async function destroyKeys(sql: Sql, subjects: string[], now: Instant): Promise<void> {
  if (subjects.length === 0) return;
  await sql.query(
    'UPDATE seal_keys SET key = NULL, erased_at = $2 WHERE key IS NOT NULL AND (subject = ANY($1) OR derived_from && $1)',
    [subjects, now],
  );
}
