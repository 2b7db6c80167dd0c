import { areOneSlipApart } from './spelling.js';

const eitherWay = (a, b) => [areOneSlipApart(a, b), areOneSlipApart(b, a)];

it.each([
  ['Katherine', 'Kathrine'],
  ['Katherine', 'Kahterine'],
  ['Project Zebulonia', 'project zebulnia'],
])('takes %s and %s for one name', (a, b) => expect(eitherWay(a, b)).toEqual([true, true]));

it('takes no two names for one that merely look alike', () => {
  const names = ['db-01', 'db-02', 'Marian', 'Marin', 'Daniel', 'Daniela', 'Anderson', 'Andersen'];
  expect(names.flatMap((a) => names.filter((b) => areOneSlipApart(a, b)))).toEqual([]);
});
