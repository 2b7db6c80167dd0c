import { contentHash } from '#memory';
import { aMemory, DECEMBER, JULY, JUNE, MAY, refused, SEPTEMBER } from '../../../../test/support/facts.js';
import { Holdings } from './holdings.js';
import { demandPossible, restore } from './restore.js';

const content = 'The summer rate is 12 euros.';
const aVersion = (facts = {}) => ({
  memory_id: 'a',
  content,
  scope: 'user',
  status: 'current',
  valid_from: JUNE,
  recorded_at: JUNE,
  ...facts,
});
const replaced = aVersion({ status: 'superseded', valid_to: JULY });
const successor = aVersion({ memory_id: 'b', revises: 'a', content: 'It is 13 euros.', valid_from: JULY });

describe('a record', () => {
  it('may hold versions that follow one another', () => {
    expect(() => demandPossible([replaced, successor])).not.toThrow();
  });

  it.each([
    ['same memory_id', [replaced, { ...successor, memory_id: 'a' }]],
    ['Give its project_id', [aVersion({ scope: 'project' })]],
    ['ends before it begins', [aVersion({ valid_to: MAY })]],
    ['Give the valid_to', [aVersion({ status: 'forgotten' })]],
    ['at the same time', [{ ...replaced, status: 'current' }, successor]],
    ['at the same time', [{ ...replaced, valid_to: SEPTEMBER }, successor]],
  ])('that no verb could have written is refused with "%s"', (words, versions) => {
    expect(() => demandPossible(versions)).toThrow(refused('invalid_argument', words));
  });
});

describe('restoring', () => {
  const restored = (versions, holdings = new Holdings(), owner = 'ann') =>
    restore(owner, versions, holdings, DECEMBER);
  function holding(facts) {
    const holdings = new Holdings();
    holdings.add(aMemory({ content_hash: contentHash(content), ...facts }));
    return holdings;
  }

  it('writes each version as it first was, and then what became of it', () => {
    const events = restored([replaced, { ...successor, lent_to_task_ids: ['t', 't'] }]);
    const first = events[0].subject;
    expect(events).toMatchObject([
      { type: 'memory.remembered', data: { valid_from: JUNE, valid_to: undefined }, text: { content } },
      { type: 'memory.superseded', subject: first, data: { valid_to: JULY } },
      { type: 'memory.revised', data: { revises: first, lineage_id: first } },
      { type: 'memory.lent', data: { task_id: 't' } },
    ]);
  });

  it('links a version to the one before it when the one that it replaced is missing', () => {
    const events = restored([replaced, { ...successor, revises: 'missing' }]);
    expect(events.at(-1).data.revises).toBe(events[0].subject);
  });

  it('gives the same id on every run, and another to another owner', () => {
    const idFor = (owner) => restored([aVersion()], new Holdings(), owner)[0].subject;
    expect(idFor('ann')).toBe(idFor('ann'));
    expect(idFor('ann')).not.toBe(idFor('bob'));
  });

  it('skips what the owner holds in the same place, or an earlier record has brought', () => {
    expect(restored([aVersion()], holding({}))).toEqual([]);
    const elsewhere = holding({ scope: 'project', project_id: 'shop' });
    expect(restored([aVersion()], elsewhere)).toHaveLength(1);
    expect(restored([aVersion({ memory_id: 'again' })], elsewhere)).toEqual([]);
  });

  it('does not bring back what the owner has retired here since it was written', () => {
    const retired = { status: 'forgotten', changed: true, valid_to: JULY };
    expect(restored([aVersion()], holding(retired))).toEqual([]);
    expect(restored([aVersion({ recorded_at: SEPTEMBER })], holding(retired))).toHaveLength(1);
  });
});
