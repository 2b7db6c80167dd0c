import type { NewEvent } from '#event-log';
import type { Instant } from '#kernel';

export interface ReadFacts {
  /** The event itself is recorded a moment later, with others. */
  read_at: Instant;
  /** The state of the ledger that answered. */
  ledger_revision: number;
  /** Whose text the answer held, in its order. */
  memory_ids: string[];
  scores?: number[];
  /** Whether the read counts as a use of those memories. */
  reinforce: boolean;
  situation?: {
    task_id?: string;
    context_id?: string;
    project_ids: string[];
    rings?: string[];
    valid_at?: Instant;
    known_at?: Instant;
  };
}

/** Entity ids are computed from names, so they are sealed with the query. */
export interface AskedText {
  query?: string;
  entity_ids?: string[];
  seed_ids: string[];
}

export type MemoriesRead = NewEvent<'memories.read', ReadFacts, AskedText>;
