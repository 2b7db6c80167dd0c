import { endedBy, Twins, type Belief, type StoredMemory } from '#memory';
import { revert, revise } from './decisions.js';

const [MAY, JUNE, JULY, SEPTEMBER, DECEMBER] = ['05', '06', '07', '09', '12'].map(
  (month) => `2026-${month}-01T00:00:00.000Z`,
);

const summerRate = {
  id: 'mem_1',
  content: 'The summer rate is 12 euros.',
  scope: 'user',
  status: 'current',
  valid_from: JUNE,
  valid_to: SEPTEMBER,
} as StoredMemory;

function revised(asked: object, now: string) {
  const revision = { content: 'The summer rate is 13 euros.', ...asked };
  const { successor } = revise(revision, summerRate, [summerRate], new Twins([], now), now);
  return [successor.valid_from, successor.valid_to];
}

function restored(asked: object, forgottenAt: string, now: string) {
  const version = { ...summerRate, ...endedBy(summerRate, forgottenAt), status: 'forgotten' as const };
  const { data } = revert(asked, version, SEPTEMBER, [version], new Twins([], now), now).at(-1)!;
  return [data.valid_from, data.valid_to];
}

it.each([
  ['before it begins', {}, MAY, [JUNE, SEPTEMBER]],
  ['while it holds', {}, JULY, [JULY, SEPTEMBER]],
  ['as it ends', {}, SEPTEMBER, [JUNE, SEPTEMBER]],
  ['afterwards, backdated', { valid_from: JULY }, DECEMBER, [JULY, SEPTEMBER]],
  ['afterwards, with no end', { no_end: true }, DECEMBER, [DECEMBER, undefined]],
])('dates a revision made %s', (_, asked, now, validity) => {
  expect(revised(asked, now)).toEqual(validity);
});

it.each([
  ['before it begins', {}, MAY, MAY, [JUNE, SEPTEMBER]],
  ['while it would hold', {}, JUNE, JULY, [JULY, SEPTEMBER]],
  ['afterwards', {}, JULY, DECEMBER, [JUNE, JULY]],
  ['afterwards, never having held', {}, MAY, DECEMBER, [JUNE, SEPTEMBER]],
  ['afterwards, with no end', { no_end: true }, JULY, DECEMBER, [DECEMBER, undefined]],
])('dates a version that is restored %s', (_, asked, forgottenAt, now, validity) => {
  expect(restored(asked, forgottenAt, now)).toEqual(validity);
});

it('refuses dates that leave no time, or that disagree', () => {
  expect(() => revised({ valid_from: DECEMBER }, DECEMBER)).toThrow(/valid_to, or no_end/);
  expect(() => revised({ valid_to: DECEMBER, no_end: true }, JULY)).toThrow(/not both/);
  expect(() => restored({ valid_to: JULY }, JUNE, DECEMBER)).toThrow(/valid_to must be after/);
});

it('ends a later version now, and leaves it its past, when one that is over is restored', () => {
  const version = { ...summerRate, status: 'superseded' as const };
  const later = { ...summerRate, id: 'mem_2', valid_from: SEPTEMBER, valid_to: undefined };
  const [{ data }] = revert({}, version, SEPTEMBER, [version, later], new Twins([], DECEMBER), DECEMBER);
  expect(data).toMatchObject<Belief>({ status: 'superseded', valid_from: SEPTEMBER, valid_to: DECEMBER });
});
