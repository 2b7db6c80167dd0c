import { anActor, JUNE, MAY, refused } from '../../../../../test/support/facts.js';
import { Twins } from '../twins.js';
import { remember } from './decisions.js';

const text = { content: 'Use tabs.' };
const state = (statement = {}, twins = new Twins([], JUNE)) =>
  remember(anActor(), { text, content_hash: 'a', ...statement }, { project_id: 'p' }, twins, JUNE);

it('stores a statement where it was made, holding from now on', () => {
  expect(state()).toMatchObject({
    type: 'memory.remembered',
    owner: 'ann',
    data: { scope: 'project', valid_from: JUNE, valid_to: undefined, importance: 0.5, tier: 'long_term' },
    text,
  });
});

it('takes an end only if it comes after the start', () => {
  expect(state({ valid_from: MAY, valid_to: JUNE }).data.valid_to).toBe(JUNE);
  expect(() => state({ valid_to: JUNE })).toThrow(refused('invalid_argument', 'valid_to must be after'));
});

it('records a repeat, without its text, of what the same commit has just stored', () => {
  const twins = new Twins([], JUNE);
  const { subject } = state({}, twins);
  expect(state({}, twins)).toEqual({ type: 'memory.repeated', subject, owner: 'ann', data: {} });
  expect(state({ owner_scope: 'user' }, twins).type).toBe('memory.remembered');
});

it('gives an accepted item its own id, and says where it came from', () => {
  const provenance = { recap_id: 'rcp_1', suggested_by: 'bob' };
  expect(state({ accepted: { id: 'mem_9', provenance } })).toMatchObject({
    subject: 'mem_9',
    data: { provenance },
  });
});
