import { queryRecords } from '#event-log';
import { later } from '#kernel';
import type { Scene } from '#verbs';
import type { Binding } from './binding.js';
import type { BindingEndMoved } from './events.js';

/** Retires all the keys of these principals, including those that a quarantine has only suspended. */
export async function endBindingsOf({ sql, now }: Scene, principalIds: string[]): Promise<BindingEndMoved[]> {
  const bindings = await queryRecords<Pick<Binding, 'id' | 'principal_id' | 'valid_from' | 'valid_to'>>(
    sql,
    `SELECT id, principal_id, valid_from, valid_to FROM bindings
     WHERE principal_id = ANY($1) AND (valid_to IS NULL OR valid_to > $2 OR quarantined) ORDER BY revision`,
    [principalIds, now],
  );
  return bindings.map(({ id, principal_id, valid_from, valid_to }) => ({
    type: 'binding.retired',
    subject: id,
    owner: principal_id,
    data: { valid_to: [valid_to, later(now, valid_from)].sort()[0], was: { valid_to } },
  }));
}
