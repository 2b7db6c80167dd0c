import type { NewEvent } from '#event-log';
import type { Instant } from '#kernel';
import type { MemoryText } from '#memory';

export const CATEGORIES = ['decision', 'fact', 'change', 'open_question'] as const;
export type Category = (typeof CATEGORIES)[number];

export const RECAP_KINDS = ['reflection', 'inferred', 'hand_off'] as const;
export type RecapKind = (typeof RECAP_KINDS)[number];

/** The event's owner is the author. `source_project_ids`: where the gathered memories are anchored. */
export type RecapCreated = NewEvent<
  'recap.created',
  { kind: RecapKind; receiver_id: string; project_id?: string; source_project_ids: string[] },
  { context_ref?: string; task_ref?: string }
>;

/** The subject is the item. Its id becomes the memory's, if it is accepted. */
export type ItemProposed = NewEvent<
  'recap.item_proposed',
  { recap_id: string; category: Category; importance?: number; evidence?: string[]; valid_to?: Instant },
  MemoryText
>;

interface ItemDecision {
  recap_id: string;
  receiver_id: string;
}

/** `memory_id` differs from the item's id when the receiver already had the same memory. */
export type ItemAccepted = NewEvent<
  'recap.item_accepted',
  ItemDecision & { memory_id: string; grant_id?: string }
>;

export type ItemRejected = NewEvent<'recap.item_rejected', ItemDecision>;

export type ItemWithdrawn = NewEvent<'recap.item_withdrawn', ItemDecision>;

/** The quarantine that withdrew it was undone. */
export type ItemReopened = NewEvent<'recap.item_reopened', ItemDecision>;

export type RecapEvent =
  RecapCreated | ItemProposed | ItemAccepted | ItemRejected | ItemWithdrawn | ItemReopened;
