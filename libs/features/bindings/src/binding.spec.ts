import { binding, day } from '../../../../test/bindings/facts.js';
import { bindingAt, overlap } from './binding.js';

it('lets intervals touch, and a void one lie anywhere', () => {
  expect(overlap(binding(1, 3), binding(2))).toBe(true);
  expect(overlap(binding(1), binding(2, 3))).toBe(true);
  expect(overlap(binding(1, 3), binding(3))).toBe(false);
  expect(overlap(binding(1), binding(2, 2))).toBe(false);
});

it('resolves on both clocks', () => {
  const earlier_ends = [{ until: day(5) }, { until: day(7), valid_to: day(4) }];
  const bindings = [binding(1, 2, { recorded_at: day(3), earlier_ends })];
  const heldDays = (known) => [1, 2, 3, 4].filter((n) => bindingAt(bindings, 'k', day(n), day(known)));
  expect([2, 3, 5, 7].map(heldDays)).toEqual([[], [1, 2, 3, 4], [1, 2, 3], [1]]);
  expect(bindingAt(bindings, 'other', day(1))).toBeUndefined();
});
