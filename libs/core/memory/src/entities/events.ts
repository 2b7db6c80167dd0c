import type { NewEvent } from '#event-log';
import type { Entity } from '#ranking';

/** Entity ids are computed from names, so they are sealed with them. */
export type EntitiesMerged = NewEvent<'entities.merged', object, { entity: Entity; into: Entity }>;

export type MergeUndone = NewEvent<'entities.merge_undone'>;

/** A quarantine, or its undoing, reversed the undoing of the merge. */
export type MergeRestored = NewEvent<'entities.merge_restored'>;

export type MergeEvent = EntitiesMerged | MergeUndone | MergeRestored;
