import { refused } from '../../../../../test/support/facts.js';
import { restoredId } from '../restored-id.js';
import { demandNext, demandPossible, restoredRevision } from './restore.js';

const first = { lineage_id: 'a', article_id: 'a', author_user_id: 'somebody' };
const second = { ...first, article_id: 'b', revises: 'a' };
const here = (id) => restoredId('art_', 'ann', id);
const restored = (record) =>
  restoredRevision('ann', record, { title: 'Kiln', content: 'Hot.' }, { version: 2 });

it('takes a record that revises another exactly if it is not the first', () => {
  for (const record of [first, second]) expect(() => demandPossible(record)).not.toThrow();
  for (const record of [
    { ...first, revises: 'a' },
    { ...second, revises: undefined },
  ])
    expect(() => demandPossible(record)).toThrow(refused('invalid_argument'));
});

it('adds a revision only after the newest, and only while nobody else reads the article', () => {
  const adding = (facts) => () =>
    demandNext('ann', second, { head_id: here('a'), declarations: [], ...facts });
  expect(adding({})).not.toThrow();
  expect(adding({ head_id: 'art_later' })).toThrow(refused('conflict', 'not the newest'));
  expect(() => demandNext('ann', second)).toThrow(refused('conflict', 'not the newest'));
  for (const facts of [{ published_from: 1 }, { declarations: [{}] }])
    expect(adding(facts)).toThrow(refused('conflict', 'Others now read'));
});

it('makes the importer the author, under ids of their own', () => {
  expect(restored(second)).toMatchObject({
    type: 'article.saved',
    subject: here('a'),
    owner: 'ann',
    data: { article_id: here('b'), revises: here('a'), author_id: 'ann', version: 2 },
  });
});

it.each([
  [{}, undefined],
  [{ draft: true }, true],
  [{ proposals: [{ status: 'rejected' }] }, true],
  [{ proposals: [{ status: 'approved', revises: 'x' }] }, true],
  [{ proposals: [{ status: 'approved' }] }, undefined],
  [{ draft: true, declared_in: [{}] }, false],
])('restores a record with %j with draft %s', (facts, draft) => {
  expect(restored({ ...first, ...facts }).data.draft).toBe(draft);
});
