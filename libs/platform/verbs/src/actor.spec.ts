import { anActor, pinnedTo } from '../../../../test/support/facts.js';
import { reaches, readsQueriesOf } from './actor.js';

it('lets a pinned token reach its own projects, and what is anchored to none', () => {
  const reached = (actor) => ['inside', undefined, 'outside'].map((project) => reaches(actor, project));
  expect(reached(pinnedTo('inside'))).toEqual([true, true, false]);
  expect(reached(anActor())).toEqual([true, true, true]);
});

it("shows an owner token all of its principal's queries, and any other token only its own", () => {
  const read = (actor) => [
    readsQueriesOf(actor, 'ann', 'tok_1'),
    readsQueriesOf(actor, 'ann', 'tok_2'),
    readsQueriesOf(actor, 'bob', 'tok_3'),
  ];
  expect(read(anActor())).toEqual([true, true, false]);
  expect(read(anActor({ token: { role: 'restricted' } }))).toEqual([true, false, false]);
});
