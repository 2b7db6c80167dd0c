import { sidesOf } from './sides.js';

const accounts = Object.entries({
  ann: [],
  annBot: ['ann'],
  bob: [],
  bobBot: ['bob'],
  bobSub: ['bob', 'bobBot'],
}).map(([id, owner_ids]) => ({ id, owner_ids }));

it.each([
  ['ann', 'bob', ['bob', 'bobBot', 'bobSub'], ['ann', 'annBot']],
  ['ann', 'bobBot', ['bobBot', 'bobSub'], ['ann', 'annBot', 'bob']],
  ['bobBot', 'bob', ['bob'], ['ann', 'annBot', 'bobBot', 'bobSub']],
])('parts the project of %s when %s goes', (owner_id, userId, leaving, staying) => {
  expect(sidesOf({ id: 'p', owner_id }, accounts, userId)).toEqual({ project_id: 'p', leaving, staying });
});
