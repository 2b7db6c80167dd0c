import { parseInstant, toList } from './coercion.js';

it.each([
  ['2024-03-01', '2024-03-01T00:00:00.000Z'],
  ['2024-03-01T00:30+09:00', '2024-02-29T15:30:00.000Z'],
  ['2024-03-01T10:00:00.123456', '2024-03-01T10:00:00.123Z'],
  ['0044-03-15', '0044-03-15T00:00:00.000Z'],
  ['2026-02-30', undefined],
  ['yesterday', undefined],
])('reads the time %s as %s', (given, instant) => {
  expect(parseInstant(given)).toBe(instant);
});

it('reads a lone string as a list of one, unless it opens like JSON', () => {
  expect(['task', '["task","user"]', '["open'].map(toList)).toEqual([['task'], ['task', 'user'], '["open']);
});
