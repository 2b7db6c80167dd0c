import { heard } from '../../../../../test/channels/facts.js';
import { inThreadOrder } from './threads.js';

it('orders threads by their links, through cycles, missing parents and any depth', () => {
  const order = (links, top?) =>
    inThreadOrder(
      links.map(([id, reply_to]) => heard(id, { reply_to })),
      top,
    )
      .map(({ id }) => id)
      .join('');
  expect(order(['DC', 'A', 'BA', 'CB'])).toBe('ABCD');
  expect(order(['DC', 'A', 'BA', 'CB', 'E'], 'B')).toBe('BCD');
  expect(order(['XY', 'YX', 'DC', 'CB'])).toBe('CDXY');
  expect(order(Array.from({ length: 20_000 }, (_, at) => [`${at}`, `${at + 1}`]))).toMatch(/^1999919998/);
});
