import type { NewEvent } from '#event-log';
import type { Instant } from '#kernel';
import type { Placement } from './rings.js';

export interface MemoryText {
  content: string;
  title?: string;
  entities?: string[];
  source_agent?: string;
}

export interface Validity {
  valid_from: Instant;
  valid_to?: Instant;
}

/** Where a memory that was accepted from a recap came from. The evidence is ids, and grants nothing. */
export interface Provenance {
  recap_id: string;
  suggested_by: string;
  evidence?: string[];
}

export type MemoryRemembered = NewEvent<
  'memory.remembered',
  Placement & Validity & { importance: number; tier: 'long_term'; provenance?: Provenance },
  MemoryText
>;

/** The same text was remembered again. It changes nothing, and keeps the write in the audit. */
export type MemoryRepeated = NewEvent<'memory.repeated'>;

export type MemoryRescoped = NewEvent<'memory.rescoped', Placement>;

export type MemoryForgotten = NewEvent<'memory.forgotten', { valid_to: Instant }>;

export type MemoryLent = NewEvent<'memory.lent', { task_id: string }>;

export type LoanEnded = NewEvent<'memory.loan_ended', { task_id: string }>;

export type MemoryEvent =
  MemoryRemembered | MemoryRepeated | MemoryRescoped | MemoryForgotten | MemoryLent | LoanEnded;
