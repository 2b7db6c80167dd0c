import { later } from '#kernel';
import type { Scene } from '#verbs';
import type { BindingEndMoved } from './events.js';
import { retirableBindingsOf } from './queries.js';

/** Retires all the keys of these principals, including those that a quarantine has only suspended. */
export async function endBindingsOf({ sql, now }: Scene, principalIds: string[]): Promise<BindingEndMoved[]> {
  const bindings = await retirableBindingsOf({ sql, now }, principalIds);
  return bindings.map(({ id, principal_id, valid_from, valid_to }) => ({
    type: 'binding.retired',
    subject: id,
    owner: principal_id,
    data: { valid_to: [valid_to, later(now, valid_from)].sort()[0], was: { valid_to } },
  }));
}
