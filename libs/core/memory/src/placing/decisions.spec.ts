import { aMemory, anActor, anAgent, JULY, refused } from '../../../../../test/support/facts.js';
import { Twins } from '../twins.js';
import { closeTask, lend, rescope } from './decisions.js';

describe('changing a ring', () => {
  const memory = aMemory({ scope: 'context', context_id: 'c' });
  const move = (moved, ring, declared = {}, others = []) =>
    rescope(anActor(), moved, ring, declared, new Twins(others, JULY));

  it('keeps the anchors, and records where the memory was', () => {
    expect(move(memory, 'user')).toMatchObject([
      { type: 'memory.rescoped', data: { scope: 'user', context_id: 'c', was: { scope: 'context' } } },
    ]);
    expect(move(memory, 'context')).toEqual([]);
  });

  it("needs the new ring's anchor", () => {
    expect(move(memory, 'task', { task_id: 't' })).toHaveLength(1);
    expect(() => move(memory, 'task')).toThrow(refused('anchor_required'));
  });

  it('is refused for a memory that is not current', () => {
    expect(() => move({ ...memory, status: 'forgotten' }, 'user')).toThrow(refused('conflict', 'forgotten'));
  });

  it('is refused if it would make two of one memory', () => {
    const wide = aMemory({ id: 'mem_2', context_id: 'c' });
    expect(() => move(memory, 'user', {}, [wide])).toThrow(refused('conflict', 'mem_2'));
  });
});

it('lends a current memory to a task once, and no other memory at all', () => {
  expect(lend([aMemory(), aMemory({ id: 'mem_2', lent_to: ['t'] })], 't')).toMatchObject([
    { type: 'memory.lent', subject: 'mem_1', data: { task_id: 't' } },
  ]);
  expect(() => lend([aMemory({ status: 'forgotten' })], 't')).toThrow(refused('conflict'));
});

describe('closing a task', () => {
  const note = (id, task_id = 't') => aMemory({ id, content_hash: id, scope: 'task', task_id });
  const [finding, scratch] = [note('finding'), note('scratch')];
  const brief = aMemory({ id: 'brief', lent_to: ['t', 'u'] });
  const close = (kept, declared, others = []) =>
    closeTask(
      anAgent(),
      { taskId: 't', inTask: [finding, scratch, brief], keep: [{ note: kept, declared }] },
      new Twins(others, JULY),
      JULY,
    );

  it('ends its loans, promotes what is kept and retires the rest', () => {
    expect(close(finding, { context_id: 'c' })).toMatchObject({
      events: [
        { type: 'memory.loan_ended', subject: 'brief', data: { task_id: 't' } },
        { type: 'memory.rescoped', subject: 'finding', data: { scope: 'context' } },
        { type: 'memory.forgotten', subject: 'scratch', data: { valid_to: JULY } },
      ],
      result: { kept: ['finding'], retired: ['scratch'], returned: ['brief'] },
    });
  });

  it('retires a kept note that its new ring already holds', () => {
    const there = { ...finding, id: 'there', scope: 'context', context_id: 'c' };
    expect(close(finding, { context_id: 'c' }, [there]).result).toMatchObject({
      kept: ['there'],
      retired: ['finding', 'scratch'],
    });
  });

  it('keeps only its own notes, and only if they have somewhere to go', () => {
    expect(() => close(note('other', 'u'), { context_id: 'c' })).toThrow(refused('conflict', 'other'));
    expect(() => close(finding, {})).toThrow(refused('anchor_required'));
  });
});
