import type { NewEvent } from '#event-log';
import type { GrantTerms } from '#memory';

/** `grant_back`: made by accepting a hand-off. `team`: made with an agent, for its owner. */
export type Origin = 'share' | 'grant_back' | 'team';

/** The event's owner is the grantor. `memory_project_id`: where its one memory was anchored when it was made. */
export type GrantCreated = NewEvent<
  'grant.created',
  GrantTerms & { grantee_id: string; origin: Origin; memory_project_id?: string }
>;

/** `left_project_id`: it ended because one of its two sides left that project. */
export type GrantRevoked = NewEvent<'grant.revoked', { grantee_id: string; left_project_id?: string }>;

/** The quarantine that ended it was undone. */
export type GrantReinstated = NewEvent<'grant.reinstated', { grantee_id: string }>;

/** A grant of one memory follows it to another version. */
export type GrantCarried = NewEvent<'grant.carried', { grantee_id: string; memory_id: string; was: string }>;

export type SharingSwitched = NewEvent<'sharing.switched', { on: boolean }>;

export type SharingEvent = GrantCreated | GrantRevoked | GrantReinstated | GrantCarried | SharingSwitched;
