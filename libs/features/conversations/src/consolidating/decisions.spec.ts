import { Grants } from '#memory';
import { aGrant, aMemory } from '../../../../../test/support/facts.js';
import { promote } from './decisions.js';

const note = (facts = {}) =>
  aMemory({ scope: 'context', context_id: 'talk', content_hash: 'h', credential: 'tok_1', ...facts });

const run = (candidates, { longTerm = [], grants = [], isAsked = false, mayWiden = false } = {}) =>
  promote(candidates, longTerm, new Grants(grants), { isAsked, mayWiden });

const NONE = { promoted: 0, held_back: 0, duplicates: 0 };
const HELD_BACK = { promotions: [], tally: { ...NONE, held_back: 1 } };

it.each([
  ['user', {}],
  ['project', { project_id: 'shop' }],
])("moves a conversation's note to the %s ring, in the name of the token that wrote it", (scope, facts) => {
  expect(run([note(facts)]).promotions).toMatchObject([
    {
      type: 'memory.rescoped',
      writer: 'tok_1',
      data: { scope, context_id: 'talk', was: { scope: 'context' } },
    },
    { type: 'memory.promoted', writer: 'tok_1' },
  ]);
});

it('leaves a note in the ring that its owner has chosen', () => {
  expect(run([note({ scope: 'task', task_id: 't' })]).promotions).toMatchObject([
    { type: 'memory.promoted' },
  ]);
});

it('promotes a text once for each place', () => {
  const [shop, other] = ['shop', 'other'].map((project_id) => note({ project_id }));
  expect(run([shop, shop, other]).tally).toEqual({ ...NONE, promoted: 2, duplicates: 1 });
  expect(run([note()], { longTerm: [note({ scope: 'user' })] }).tally).toEqual({ ...NONE, duplicates: 1 });
});

it('widens what a grantee sees only with permission', () => {
  const grants = [aGrant({ context_id: 'talk' })];
  expect(run([note()], { grants, mayWiden: true }).tally.promoted).toBe(1);
  expect(run([note()], { grants, isAsked: true })).toEqual(HELD_BACK);
});

it("moves a pinned token's note beyond its projects only when somebody asks", () => {
  const pinned = note({ is_by_pinned_token: true });
  expect(run([pinned], { isAsked: true }).tally.promoted).toBe(1);
  expect(run([{ ...pinned, project_id: 'shop' }]).tally.promoted).toBe(1);
  expect(run([pinned])).toEqual(HELD_BACK);
});
