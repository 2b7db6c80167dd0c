import { aMemory, DECEMBER, JULY, JUNE, SEPTEMBER } from '../../../../test/support/facts.js';
import { Twins } from './twins.js';

const [OCTOBER, NOVEMBER] = ['2026-10-01T00:00:00.000Z', '2026-11-01T00:00:00.000Z'];
const stored = (facts = {}) => aMemory({ content_hash: 'a', ...facts });
const stated = (facts = {}) => stored({ id: 'mem_2', valid_from: SEPTEMBER, ...facts });
const repeats = (old, fresh) => new Twins([stored(old)], SEPTEMBER).of(stated(fresh)) !== undefined;

it.each([
  ['the same text in the same place', {}, {}],
  ['one that ends sooner', { valid_to: NOVEMBER }, { valid_to: OCTOBER }],
  ['the same time in the past', { valid_to: JULY }, { valid_from: JUNE, valid_to: JULY }],
])('takes for a repeat %s', (_, old, fresh) => {
  expect(repeats(old, fresh)).toBe(true);
});

it.each([
  ['another text', {}, { content_hash: 'b' }],
  ['another anchor', {}, { context_id: 'c' }],
  ['another ring', { context_id: 'c' }, { context_id: 'c', scope: 'context' }],
  ['one that ends later', { valid_to: OCTOBER }, { valid_to: NOVEMBER }],
  ['one that has no end, beside one that has', { valid_to: OCTOBER }, {}],
  ['one that holds, beside one that has lapsed', { valid_to: JULY }, {}],
  ['one that holds, beside one that has not begun', { valid_from: DECEMBER }, {}],
  ['the memory itself', {}, { id: 'mem_1' }],
])('takes for no repeat %s', (_, old, fresh) => {
  expect(repeats(old, fresh)).toBe(false);
});

it('follows the memories that a write adds and retires', () => {
  const twins = new Twins([], SEPTEMBER);
  twins.add(stored());
  expect(twins.of(stated())).toEqual(stored());
  twins.remove(stored());
  expect(twins.of(stated())).toBeUndefined();
});
