import type { NewEvent } from '#event-log';
import type { Action, Kind } from './findings.js';

interface About {
  kind: Kind;
  memory_ids: string[];
}

/** Records that a finding was fixed. It is the last event of its commit, and those before it are the fix itself. */
export type FindingFixed = NewEvent<'finding.fixed', About & { action: Action; merge_id?: string }>;

export type FixUndone = NewEvent<'finding.fix_undone'>;

/** Entity ids are computed from names, so they are sealed, and erased with the memories that name them. */
export type FindingDismissed = NewEvent<
  'finding.dismissed',
  About & { recall_id?: string },
  { entity_ids: string[] }
>;

export type DismissalUndone = NewEvent<'finding.dismissal_undone'>;

/** A quarantine, or its undoing, reversed the undoing of the dismissal. */
export type DismissalRestored = NewEvent<'finding.dismissal_restored'>;

export type FindingEvent = FindingFixed | FixUndone | FindingDismissed | DismissalUndone | DismissalRestored;

export const DECISIONS = ['approve', 'dismiss'] as const;
export type Decision = (typeof DECISIONS)[number];
