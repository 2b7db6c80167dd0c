import { anActor } from '../../../../../test/support/facts.js';
import { concerns } from './recap.js';

const recap = { author_id: 'ann', receiver_id: 'bob', project_id: 'p', source_project_ids: ['q'] };
const reader = (id, projectIds?) => anActor({ id, token: { projectIds } });

it('concerns its author and its receiver alone', () => {
  expect(['ann', 'bob', 'cy'].map((id) => concerns(reader(id), recap))).toEqual([true, true, false]);
});

it("needs its project within the pins, and for its author the items' projects too", () => {
  const shown = (id) => [['p', 'q'], ['p'], ['q']].map((pins) => concerns(reader(id, pins), recap));
  expect(shown('ann')).toEqual([true, false, false]);
  expect(shown('bob')).toEqual([true, true, false]);
});

it('is hidden from its receiver while its author is disabled', () => {
  expect(concerns(reader('bob'), { ...recap, author_stopped: true })).toBe(false);
});
