import { gistOf, wordingOf } from './wording.js';

it.each([
  ['The kiln is fired on Mondays.', 'the kiln is fired on  mondays'],
  ['Fire the kiln, slowly!', 'Fire kiln slowly'],
])('takes "%s" and "%s" for one wording', (a, b) => expect(wordingOf(a)).toBe(wordingOf(b)));

it.each([
  ['a figure', 'Back up db-01 nightly.', 'Back up db-02 nightly.'],
  ['a unit', 'Send 5 Mb?', 'Send 5 MB?'],
  ['a sign', 'Add -5 degrees?', 'Add 5 degrees?'],
  ['their order', 'Mira pays Omar?', 'Omar pays Mira?'],
])('tells texts apart by %s', (_, a, b) => expect(wordingOf(a)).not.toBe(wordingOf(b)));

it('gives one gist to queries for the same terms, and to no others', () => {
  expect(gistOf('the timetable of zeppelins')).toBe(gistOf('zeppelin timetable'));
  expect(gistOf('zeppelin fares')).not.toBe(gistOf('zeppelin timetable'));
});
