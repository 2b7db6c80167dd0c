import { forbidden } from '#kernel';
import { demand, type Actor } from '#verbs';
import type { Answer, ChangeAnswered } from '../events.js';

/** What somebody else did that would widen who sees a principal's writes. It has no such effect until it is accepted. */
export interface Change {
  id: string;
  /** The principal whose acceptance it needs. */
  user_id: string;
  /** A change is about either a project's repository or a pool, so exactly one of these two is set. */
  project_id?: string;
  pool_id?: string;
  answer?: Answer;
  answered_by?: string;
  /** Whether the repository was accepted only by a write that named the project, and not in the inbox. */
  by_write?: boolean;
}

export const ANSWER_OF: Record<ChangeAnswered['type'], Answer | undefined> = {
  'project.change_accepted': 'accepted',
  'project.change_declined': 'declined',
  'project.change_reopened': undefined,
};

export const changeAnswered = (
  change: Change,
  answer: Answer | undefined,
  by_write?: true,
): ChangeAnswered => ({
  type: `project.change_${answer ?? 'reopened'}`,
  subject: change.id,
  owner: change.user_id,
  data: { project_id: change.project_id, pool_id: change.pool_id, was: change.answer, by_write },
});

/**
 * Accepts or declines a change. A later answer replaces an earlier one, but an agent cannot accept what its owner
 * declined.
 */
export function answerChange(actor: Actor, change: Change, answer: Answer): ChangeAnswered[] {
  const isFromAbove = actor.ownerIds.includes(change.answered_by ?? '');
  if (answer === 'accepted') {
    demand(actor, 'share');
    if (change.answer === 'declined' && isFromAbove)
      throw forbidden('An owner above you has declined this change. Ask them to accept it.');
  }
  // An owner who declines what their agent had declined is recorded, so that the agent cannot take it back.
  const overrides = answer === 'declined' && change.answered_by !== actor.id && !isFromAbove;
  const confirms = answer === 'accepted' && change.by_write;
  return change.answer === answer && !overrides && !confirms ? [] : [changeAnswered(change, answer)];
}
