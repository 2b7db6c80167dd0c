import { textErased, type NewEvent } from '#event-log';
import type { StoredMemory } from '#memory';
import type { ItemWithdrawn } from '#review';
import type { Actor } from '#verbs';
import type { DerivedItem } from './reach.js';

export interface ErasedIds {
  erased: string[];
  copies: { user_id: string; recap_id: string; memory_id: string }[];
}

/** What another principal has accepted is theirs: it is reported, and their memory is left alone. */
export function erase(
  actor: Actor,
  memories: StoredMemory[],
  items: DerivedItem[],
  mergeIds: string[],
): { events: NewEvent[]; result: ErasedIds } {
  const copies = items.filter(({ status, receiver_id }) => status === 'accepted' && receiver_id !== actor.id);
  const withdrawals = items
    .filter(({ status }) => status === 'pending')
    .map(({ id, author_id, recap_id, receiver_id }): ItemWithdrawn => ({
      type: 'recap.item_withdrawn',
      subject: id,
      owner: author_id,
      data: { recap_id, receiver_id },
    }));
  const subjects = new Set([
    ...memories.filter(({ status }) => status !== 'erased').map(({ id }) => id),
    ...items.filter((item) => !copies.includes(item)).map(({ id }) => id),
    ...mergeIds,
  ]);
  return {
    events: [...withdrawals, ...[...subjects].map((subject) => textErased(subject, actor.id))],
    result: {
      erased: memories.map(({ id }) => id),
      copies: copies.map(({ id, receiver_id, recap_id, memory_id = id }) => ({
        user_id: receiver_id,
        recap_id,
        memory_id,
      })),
    },
  };
}
