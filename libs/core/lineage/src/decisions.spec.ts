import { contentHash, endedBy, Twins, type Belief } from '#memory';
import { aMemory, DECEMBER, JULY, JUNE, MAY, refused, SEPTEMBER } from '../../../../test/support/facts.js';
import { forget, revert, revise } from './decisions.js';

const summerRate = aMemory({ valid_to: SEPTEMBER });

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

const content = 'The summer rate is 13 euros.';
const noTwins = new Twins([], JULY);
/** A first version, and the one that superseded it in July. */
const first = aMemory({ status: 'superseded', valid_to: JULY });
const second = aMemory({ id: 'mem_2', content, valid_from: JULY });

describe('revising', () => {
  it('supersedes the memory, and hands on its place, title, importance and loans', () => {
    const kept = { scope: 'context', context_id: 'c', importance: 0.8 };
    const memory = aMemory({ ...kept, title: 'Rate', lent_to: ['t'] });
    const { successor, events } = revise({ content, reason: 'Costs.' }, memory, [memory], noTwins, JULY);
    expect(events).toMatchObject([
      { type: 'memory.superseded', subject: 'mem_1', data: { valid_to: JULY } },
      {
        type: 'memory.revised',
        data: { ...kept, revises: 'mem_1', valid_from: JULY },
        text: { content, title: 'Rate', reason: 'Costs.' },
      },
      { type: 'memory.lent', subject: successor.id, data: { task_id: 't' } },
    ]);
  });

  it('does nothing if nothing changes', () => {
    expect(revise({ content }, second, [first, second], noTwins, SEPTEMBER).events).toEqual([]);
  });

  it('shortens every version that a backdated one overrules', () => {
    const { events } = revise({ content, valid_from: MAY }, second, [first, second], noTwins, SEPTEMBER);
    expect(events.map(({ type }) => type)).toEqual([
      'memory.shortened',
      'memory.superseded',
      'memory.revised',
    ]);
  });

  it('is refused for an earlier version, and names the current one', () => {
    expect(() => revise({ content }, first, [first, second], noTwins, JULY)).toThrow(
      refused('conflict', 'mem_2'),
    );
  });
});

it('forgets the current version once, and never an earlier one', () => {
  expect(forget({}, second, [first, second], SEPTEMBER)).toMatchObject([
    { type: 'memory.forgotten', data: { status: 'forgotten', valid_to: SEPTEMBER } },
  ]);
  expect(forget({}, aMemory({ status: 'forgotten' }), [], SEPTEMBER)).toEqual([]);
  expect(() => forget({}, first, [first, second], SEPTEMBER)).toThrow(refused('conflict', 'mem_2'));
});

it('restores an earlier version in place of the current one, but not an erased one', () => {
  const restore = (version) => revert({}, version, undefined, [first, second], noTwins, SEPTEMBER);
  expect(restore(first)).toMatchObject([
    { type: 'memory.superseded', subject: 'mem_2' },
    { type: 'memory.restored', data: { earlier_validity: [{ valid_from: JUNE, valid_to: JULY }] } },
  ]);
  expect(restore(second)).toEqual([]);
  expect(() => restore({ ...first, status: 'erased' })).toThrow(refused('conflict', 'erased'));
});

it('neither revises nor restores a memory into a second copy of another', () => {
  const content_hash = contentHash(content);
  const twins = new Twins([aMemory({ id: 'mem_9', content_hash })], JULY);
  const [memory, gone] = [aMemory(), { ...first, status: 'forgotten', content_hash }];
  expect(() => revise({ content }, memory, [memory], twins, JULY)).toThrow(refused('conflict', 'mem_9'));
  expect(() => revert({}, gone, undefined, [gone], twins, JULY)).toThrow(refused('conflict', 'mem_9'));
});
