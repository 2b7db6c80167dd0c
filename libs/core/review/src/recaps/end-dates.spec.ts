import { Twins } from '#memory';
import { acceptItem } from './decisions.js';
import { gather } from './gathering.js';

const [MAY, JUNE, JULY] = ['05', '06', '07'].map((month) => `2030-${month}-01T00:00:00.000Z`);

it.each([
  [[JULY, JUNE], JULY],
  [[JUNE, undefined], undefined],
  [[undefined, JUNE], undefined],
])('ends an item when the last of its sources does: %j', (ends, expected) => {
  const sources = ends.map((valid_to, at) => ({ id: `mem_${at}`, content: 'Open.', valid_to }));
  expect(gather(sources as never).map(({ valid_to }) => valid_to)).toEqual([expected]);
});

it('stores an item that ended while it waited as history', () => {
  const recap = { id: 'rcp_1', author_id: 'ann', receiver_id: 'ann' };
  const item = { id: 'mem_1', text: { content: 'Open.' }, proposed_at: MAY, valid_to: JUNE };
  const review = { accept: [], reject: [], declared: {} };
  const [stored] = acceptItem(
    { id: 'ann' } as never,
    recap,
    item as never,
    review,
    new Twins([], JULY),
    JULY,
  );
  expect(stored.data).toMatchObject({ valid_from: MAY, valid_to: JUNE });
});
