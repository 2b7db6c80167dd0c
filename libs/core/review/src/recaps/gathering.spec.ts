import { gather } from './gathering.js';

const [JUNE, JULY] = ['06', '07'].map((month) => `2030-${month}-01T00:00:00.000Z`);

it.each([
  [[JULY, JUNE], JULY],
  [[JUNE, undefined], undefined],
  [[undefined, JUNE], undefined],
])('ends an item when the last of its sources does: %j', (ends, expected) => {
  const sources = ends.map((valid_to, at) => ({ id: `mem_${at}`, content: 'Open.', valid_to }));
  expect(gather(sources as never).map(({ valid_to }) => valid_to)).toEqual([expected]);
});
