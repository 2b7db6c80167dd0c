import { completeCommits } from './commits.js';

const commit = (id, count, stored = count) =>
  Array.from({ length: stored }, (_, index) => ({ commit: { id, index, count } }));
const idsOf = ({ complete }) => complete.map((event) => event.commit.id).join('');

it('takes whole commits', () => {
  const found = completeCommits([...commit('a', 1), ...commit('b', 3)]);
  expect([idsOf(found), found.consumed]).toEqual(['abbb', 4]);
});

it('waits for a commit that may still be completed', () => {
  const found = completeCommits([...commit('a', 1), ...commit('b', 3, 2)]);
  expect([idsOf(found), found.consumed]).toEqual(['a', 1]);
});

it('voids a commit that another one interrupts', () => {
  const found = completeCommits([...commit('a', 3, 2), ...commit('b', 2)]);
  expect([idsOf(found), found.consumed]).toEqual(['bb', 4]);
});
