import { DECEMBER, JULY, JUNE, MAY, SEPTEMBER } from '../../../../test/support/facts.js';
import { endedBy, resumed } from './beliefs.js';

const summer = { status: 'current', valid_from: JUNE, valid_to: SEPTEMBER };

it.each([
  ['shortens it', JULY, JULY],
  ['never lengthens it', DECEMBER, SEPTEMBER],
  ['empties it, if it had not begun', MAY, JUNE],
])('ending a belief %s', (_, end, valid_to) => {
  expect(endedBy(summer, end)).toEqual({ ...summer, valid_to });
});

it('keeps the earlier spell of a belief that resumes, until an end before it overrules both', () => {
  const again = resumed({ ...summer, status: 'forgotten' }, { valid_from: DECEMBER });
  expect(again).toEqual({
    status: 'current',
    valid_from: DECEMBER,
    earlier_validity: [{ valid_from: JUNE, valid_to: SEPTEMBER }],
  });
  expect(endedBy(again, JULY).earlier_validity).toEqual([{ valid_from: JUNE, valid_to: JULY }]);
  expect(endedBy(again, MAY).earlier_validity).toBeUndefined();
});
