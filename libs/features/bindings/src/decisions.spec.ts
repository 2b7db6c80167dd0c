import { bindingAt, overlap } from './binding.js';
import { bind, retire } from './decisions.js';
import { challenge, prove, statementOf } from './proof.js';

const day = (n) => `2026-03-0${n}T00:00:00.000Z`;
const actor = { id: 'ann', kind: 'human', roles: [] };
const holder = { id: 'ann', owner_ids: [] };
const key = { issuer: 'nostr', external_id: 'k' };
const binding = (from, to?, more = {}) => ({
  id: 'b',
  principal_id: 'ann',
  ...key,
  valid_from: day(from),
  valid_to: to && day(to),
  recorded_at: day(from),
  proven: false,
  ...more,
});

it('lets intervals touch, and a void one lie anywhere', () => {
  expect(overlap(binding(1, 3), binding(2))).toBe(true);
  expect(overlap(binding(1), binding(2, 3))).toBe(true);
  expect(overlap(binding(1, 3), binding(3))).toBe(false);
  expect(overlap(binding(1), binding(2, 2))).toBe(false);
});

it('refuses to backdate into a retired binding, or to run into a scheduled one', () => {
  const from = (n, rival) => bind(actor, holder, { ...key, valid_from: day(n) }, [rival]);
  expect(from(3, binding(1, 3)).data.valid_from).toBe(day(3));
  expect(() => from(2, binding(1, 3))).toThrow('already binds');
  expect(() => from(2, binding(8, undefined, { principal_id: 'bob' }))).toThrow('somebody else');
});

it('moves an end only earlier, and never before the start', () => {
  const end = (held, asked?) =>
    retire(actor, { binding: held, holder }, asked && day(asked), day(5)).map(({ data }) => data.valid_to);
  expect(end(binding(2))).toEqual([day(5)]);
  expect(end(binding(2, 8))).toEqual([day(5)]);
  expect(end(binding(7))).toEqual([day(7)]);
  expect(end(binding(2, 4), 3)).toEqual([day(3)]);
  expect(end(binding(2, 4))).toEqual([]);
  expect(() => end(binding(2, 4), 5)).toThrow('only moves earlier');
  expect(() => end(binding(2), 1)).toThrow('before the binding starts');
});

it('resolves on both clocks', () => {
  const earlier_ends = [{ until: day(5) }, { until: day(7), valid_to: day(4) }];
  const bindings = [binding(1, 2, { recorded_at: day(3), earlier_ends })];
  const heldDays = (known) => [1, 2, 3, 4].filter((n) => bindingAt(bindings, 'k', day(n), day(known)));
  expect([2, 3, 5, 7].map(heldDays)).toEqual([[], [1, 2, 3, 4], [1, 2, 3], [1]]);
  expect(bindingAt(bindings, 'other', day(1))).toBeUndefined();
});

it('takes a proof until its challenge expires, whatever time the signer gives', () => {
  const { data: open } = challenge(actor, { binding: binding(1), holder }, 'nonce', day(1));
  const held = { binding: binding(1, undefined, { challenge: open }), holder };
  const signed = { ...statementOf(held.binding, open), pubkey: 'k', created_at: 0, sig: 's' };
  expect(prove(actor, held, signed, '2026-03-01T00:09:59.999Z').type).toBe('binding.proven');
  expect(() => prove(actor, held, signed, '2026-03-01T00:10:00.000Z')).toThrow('no open challenge');
  const other = { holder, binding: { ...held.binding, id: 'other' } };
  expect(() => prove(actor, other, signed, day(1))).toThrow('not the latest challenge');
});
