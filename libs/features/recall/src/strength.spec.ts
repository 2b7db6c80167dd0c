import { strengthOf } from './strength.js';

const after = (days, recallCount = 0) => strengthOf(recallCount, 0, days * 86_400_000);

it('fades with disuse, down to a floor', () => {
  expect([after(0), after(0.9)]).toEqual([1, 1]);
  expect(after(90)).toBeCloseTo(0.9);
  expect(after(36_500, 1000)).toBeCloseTo(0.8);
});

it('grows with use, within a bound', () => {
  expect(after(0, 1)).toBeGreaterThan(after(0, 0));
  expect(after(0, 1_000_000)).toBeLessThan(1.25);
});
