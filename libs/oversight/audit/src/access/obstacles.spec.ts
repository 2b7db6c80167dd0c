import { aGrant, aMemory, DECEMBER, JULY, SEPTEMBER } from '../../../../../test/support/facts.js';
import { judgeGrants } from './obstacles.js';

/** For each grant that names the memory, what kept it from showing the memory in September. */
function obstacles({ memory = {}, grant = {}, past = {} }) {
  const grants = [aGrant({ project_id: 'shop', ...grant })];
  const facts = aMemory({ project_id: 'shop', context_id: 'talk', ...memory });
  return judgeGrants(facts, { grants, sharing_on: true, ...past }, SEPTEMBER).map(
    ({ obstacle }) => obstacle ?? 'none',
  );
}

it.each([
  ['revoked', { grant: { revoked: true, expires_at: JULY } }],
  ['expired', { grant: { expires_at: SEPTEMBER } }],
  ['sharing_off', { past: { sharing_on: false }, memory: { status: 'forgotten' } }],
  ['owner_disabled', { past: { owner_stopped: true } }],
  ['grantee_not_marked', { grant: { grantee_marked: false } }],
  ['grantee_disabled', { grant: { grantee_stopped: true } }],
  ['not_current', { memory: { status: 'superseded' } }],
  ['task_note', { memory: { scope: 'task' } }],
  ['sensitive', { memory: { sensitive: true } }],
  ['not_valid', { memory: { valid_to: JULY } }],
  ['bound_elsewhere', { memory: { scope: 'context' }, grant: { bound_context_id: 'other' } }],
])('names %s when that is the first obstacle', (obstacle, facts) =>
  expect(obstacles(facts)).toEqual([obstacle]),
);

it.each([
  ['has yet to expire', { grant: { expires_at: DECEMBER } }],
  ['gives back to an unmarked author', { grant: { grantee_marked: false, origin: 'grant_back' } }],
  [
    'names a sensitive memory',
    { memory: { sensitive: true }, grant: { memory_id: 'mem_1', project_id: undefined } },
  ],
  [
    "is bound to the memory's conversation",
    { memory: { scope: 'context' }, grant: { bound_context_id: 'talk' } },
  ],
])('finds none for a grant that %s', (_, facts) => expect(obstacles(facts)).toEqual(['none']));

it('leaves out a grant that never named the memory', () => {
  expect(obstacles({ grant: { project_id: 'other' } })).toEqual([]);
});
