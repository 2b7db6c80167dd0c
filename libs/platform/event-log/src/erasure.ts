import type { Instant } from '#kernel';
import type { Envelope, NewEvent } from './events.js';
import type { Sql } from './sql.js';

/** Every projection that holds text of the subject, or text derived from it, drops that text on this event. */
export type TextErased = NewEvent<'text.erased'>;

export const textErased = (subject: string, owner: string): TextErased => ({
  type: 'text.erased',
  subject,
  owner,
  data: {},
});

/**
 * Carries out the erasures among these events: the keys of their subjects' earlier events, and of events derived
 * from them, become tombstones. Doing it again changes nothing.
 */
export async function destroyErasedKeys(
  sql: Sql,
  events: (Pick<NewEvent, 'type' | 'subject'> & Pick<Envelope, 'revision' | 'recorded_at'>)[],
): Promise<void> {
  const erasures = events.filter(({ type }) => type === 'text.erased');
  if (erasures.length === 0) return;
  await sql.query(
    `UPDATE seal_keys k SET key = NULL, erased_at = e.at
     FROM unnest($1::text[], $2::bigint[], $3::timestamptz[]) AS e (subject, revision, at)
     WHERE key IS NOT NULL AND (k.subject = ANY($1) OR derived_from && $1)
       AND k.revision < e.revision AND (k.subject = e.subject OR e.subject = ANY(derived_from))`,
    [
      erasures.map(({ subject }) => subject),
      erasures.map(({ revision }) => revision),
      erasures.map(({ recorded_at }) => recorded_at),
    ],
  );
}

/**
 * Destroys the keys of a void commit at once. Its subjects never came to exist, so nobody could ask to erase them
 * later.
 */
export async function destroyKeysOf(sql: Sql, eventIds: string[], now: Instant): Promise<void> {
  await sql.query(
    'UPDATE seal_keys SET key = NULL, erased_at = $2 WHERE key IS NOT NULL AND event_id = ANY($1::uuid[])',
    [eventIds, now],
  );
}
