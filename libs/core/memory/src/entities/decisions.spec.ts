import { anActor, refused } from '../../../../../test/support/facts.js';
import { aliasFor, mergeEntities, undoMerge } from './decisions.js';

const [pg, postgres, database] = ['pg', 'postgres', 'database'].map((id) => ({ id }));
const merged = (entity, target) => ({ id: `merge of ${entity.id}`, owner_id: 'ann', entity, target });
const merge = (entity, into, ...live) => mergeEntities(anActor(), entity, into, live);

it('merges an entity into one other', () => {
  expect(merge(pg, postgres)).toMatchObject({
    type: 'entities.merged',
    text: { entity: pg, into: postgres },
  });
  expect(() => merge(pg, database, merged(pg, postgres))).toThrow(refused('conflict', 'Undo merge of pg'));
});

it('makes a chain of merges, and never a circle', () => {
  const chain = [merged(pg, postgres), merged(postgres, database)];
  expect(merge(postgres, database, chain[0]).type).toBe('entities.merged');
  expect(() => merge(database, pg, ...chain)).toThrow(refused('conflict', 'already are one'));
  expect(() => merge(pg, pg)).toThrow(refused('conflict', 'already are one'));
});

it('takes a new name for an alias, but not an unknown id or a name without a word', () => {
  expect(aliasFor('Postgres').id).toMatch(/^ent_/);
  expect(() => aliasFor('ent_0')).toThrow(refused('not_found'));
  expect(() => aliasFor('...')).toThrow(refused('invalid_argument'));
});

it('undoes a merge once', () => {
  expect(undoMerge(merged(pg, postgres))).toMatchObject([{ type: 'entities.merge_undone' }]);
  expect(undoMerge({ ...merged(pg, postgres), undone: true })).toEqual([]);
});
