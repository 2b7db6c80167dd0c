import { anActor, aProject, refused } from '../../../../../test/support/facts.js';
import { createPool, dissolvePool } from './decisions.js';

const [web, api] = [aProject({ id: 'web' }), aProject({ id: 'api' })];

it("pools two of the caller's projects", () => {
  expect(createPool(anActor(), [web, api])).toMatchObject({
    type: 'pool.created',
    data: { project_ids: ['web', 'api'] },
  });
});

it.each([
  ['one project', anActor(), [web], 'invalid_argument'],
  ["another's project", anActor(), [web, { ...api, owner_id: 'bob' }], 'forbidden'],
  ['a token that cannot share', anActor({ token: { canShare: false } }), [web, api], 'forbidden'],
])('refuses a pool with %s', (_, actor, projects, code) => {
  expect(() => createPool(actor, projects)).toThrow(refused(code));
});

it('dissolves a pool once', () => {
  expect(dissolvePool({ id: 'pool_1', dissolved: false })).toMatchObject([{ type: 'pool.dissolved' }]);
  expect(dissolvePool({ id: 'pool_1', dissolved: true })).toEqual([]);
});
