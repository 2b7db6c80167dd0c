import { Ledger } from '../../../../../test/support/undoing.js';
import { mergesProjection } from './projection.js';

it.each([
  ['c', ['entities.merge_restored']],
  ['a', []],
])('restores a merge of a into b unless it closes a cycle: b into %s', (target, types) => {
  const ledger = new Ledger(mergesProjection);
  ledger.facts = [
    { id: 'old', entity: { id: 'a' }, target: { id: 'b' }, undone: true },
    { id: 'new', entity: { id: 'b' }, target: { id: target }, undone: false },
  ];
  ledger.add('bad', { type: 'entities.merge_undone', subject: 'old' });
  expect(ledger.quarantine('bad').events.map(({ type }) => type)).toEqual(types);
});
