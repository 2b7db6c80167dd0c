import { groupsOf } from './project-groups.js';

const joining = {
  declared: ['a', 'b'],
  pools: [
    { id: 'ac', project_ids: ['a', 'c', 'undeclarable'] },
    { id: 'bd', project_ids: ['b', 'd'] },
  ],
  project_ids: ['a', 'b', 'c', 'd'],
};

it.each([
  [[], [], ['a', 'b']],
  [['a'], [], ['a', 'b']],
  [['a', 'b'], [], ['ab']],
  [[], ['ac'], ['ac', 'b']],
  [['a', 'b'], ['ac', 'bd'], ['abcd']],
])('joins what a grantor accepts: the repository in %j, and the pools %j', (projectIds, poolIds, groups) => {
  expect(groupsOf(joining, { projectIds, poolIds }).map((group) => group.join(''))).toEqual(groups);
});
