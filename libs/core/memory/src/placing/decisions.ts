import { conflict, type Instant } from '#kernel';
import type { Actor } from '#verbs';
import { forgotten } from '../beliefs.js';
import type { LoanEnded, MemoryEvent, MemoryLent, MemoryRescoped } from '../events.js';
import type { MemoryFacts } from '../memory.js';
import {
  overlay,
  place,
  placementKey,
  placementOf,
  type Anchors,
  type Placement,
  type Ring,
} from '../rings.js';
import type { Twins } from '../twins.js';

function demandCurrent(memory: MemoryFacts): void {
  if (memory.status !== 'current')
    throw conflict(`Memory ${memory.id} is ${memory.status}. Use a current memory.`);
}

const about = ({ id, owner_id }: MemoryFacts): { subject: string; owner: string } => ({
  subject: id,
  owner: owner_id,
});

const rescoped = (memory: MemoryFacts, data: Placement): MemoryRescoped => ({
  type: 'memory.rescoped',
  ...about(memory),
  data: { ...data, was: placementOf(memory) },
});

export function rescope(
  actor: Actor,
  memory: MemoryFacts,
  ring: Ring,
  declared: Anchors,
  twins: Twins,
): MemoryRescoped[] {
  demandCurrent(memory);
  const placement = place(actor, ring, overlay(memory, declared));
  if (placementKey(placement) === placementKey(memory)) return [];
  const twin = twins.of({ ...memory, ...placement });
  if (twin)
    throw conflict(`Memory ${twin.id} already says the same in that ring. Use it in place of this one.`);
  return [rescoped(memory, placement)];
}

export function lend(memories: MemoryFacts[], taskId: string): MemoryLent[] {
  memories.forEach(demandCurrent);
  return memories
    .filter((memory) => !memory.lent_to?.includes(taskId))
    .map((memory) => ({ type: 'memory.lent', ...about(memory), data: { task_id: taskId } }));
}

export interface Closing {
  taskId: string;
  /** The task's notes, and whatever is lent to it. */
  inTask: MemoryFacts[];
  /** The notes to promote, each with the anchors that the call declares for it. */
  keep: { note: MemoryFacts; declared: Anchors }[];
  ring?: Ring;
}

export interface ClosedIds {
  kept: string[];
  retired: string[];
  returned: string[];
}

/**
 * Ends a task's loans, moves the notes to keep and retires the rest. If a kept note's new ring already has the same
 * text, the note is retired and that memory is reported as kept.
 */
export function closeTask(
  actor: Actor,
  { taskId, inTask, keep, ring }: Closing,
  twins: Twins,
  now: Instant,
): { events: MemoryEvent[]; result: ClosedIds } {
  const notes = inTask.filter(
    ({ scope, task_id, status }) => scope === 'task' && task_id === taskId && status === 'current',
  );
  const retiring = new Map(notes.map((note) => [note.id, note]));
  const promotions: MemoryRescoped[] = [];
  const kept = keep.map(({ note, declared }) => {
    if (!retiring.has(note.id))
      throw conflict(`Memory ${note.id} is not an open note of this task. Leave it out of keep.`);
    const placement = place(actor, ring, overlay(note, declared));
    const twin = twins.of({ ...note, ...placement });
    if (twin) return twin.id;
    twins.add({ ...note, ...placement });
    retiring.delete(note.id);
    promotions.push(rescoped(note, placement));
    return note.id;
  });
  const loans = inTask
    .filter((memory) => memory.lent_to?.includes(taskId))
    .map((memory): LoanEnded => ({ type: 'memory.loan_ended', ...about(memory), data: { task_id: taskId } }));
  return {
    events: [...loans, ...promotions, ...[...retiring.values()].map((note) => forgotten(note, now))],
    result: {
      kept: [...new Set(kept)],
      retired: [...retiring.keys()],
      returned: loans.map(({ subject }) => subject),
    },
  };
}
