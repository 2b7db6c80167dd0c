import { aGrant, aMemory } from '../../../../test/support/facts.js';
import { Grants, recallWith } from './grants.js';

const KINDS = [{ memory_id: 'mem_1' }, { context_id: 'c' }, { project_id: 'p' }];
const covers = (terms, facts = {}) =>
  new Grants([aGrant(terms)]).covering(aMemory({ context_id: 'c', project_id: 'p', ...facts })).length > 0;

it.each([
  ['a memory with its anchors', {}, [true, true, true]],
  ['one from elsewhere', { id: 'mem_2', context_id: 'd', project_id: 'q' }, [false, false, false]],
  ["another owner's", { owner_id: 'cy' }, [false, false, false]],
  ['a task note', { scope: 'task' }, [false, false, false]],
  ['an earlier version', { status: 'superseded' }, [false, false, false]],
  ['a credential', { sensitive: true }, [true, false, false]],
])('says whether a grant of a memory, a context and a project covers %s', (_, facts, covered) => {
  expect(KINDS.map((terms) => covers(terms, facts))).toEqual(covered);
});

it('covers no more of a context than the pinned token that granted it reached', () => {
  const pinned = { context_id: 'c', within_project_ids: ['p'] };
  expect(['p', undefined, 'q'].map((project_id) => covers(pinned, { project_id }))).toEqual([
    true,
    true,
    false,
  ]);
});

it("tells a grantee to declare the memory's ring, or what the grant covers, and its bindings", () => {
  expect(recallWith({ project_id: 'p' })).toEqual({ active_project_id: 'p' });
  expect(recallWith({ bound_context_id: 'b' }, aMemory())).toEqual({ context_id: 'b' });
  expect(recallWith({ bound_project_id: 'p' }, aMemory({ scope: 'context', context_id: 'c' }))).toEqual({
    context_id: 'c',
    active_project_id: 'p',
  });
});
