import type { NewEvent } from '#event-log';
import type { Instant } from '#kernel';
import type { Address } from '../address.js';
import type { Visibility } from '../links/events.js';

export const INTENT_KINDS = ['create_channel', 'add_member'] as const;
export type IntentKind = (typeof INTENT_KINDS)[number];

export const MEMBER_ROLES = ['owner', 'admin', 'member', 'guest', 'bot'] as const;
export type MemberRole = (typeof MEMBER_ROLES)[number];

export interface Terms extends Address {
  kind: IntentKind;
  expires_at: Instant;
  /** The project to which a new channel will be bound. */
  project_id?: string;
  visibility?: Visibility;
  /** Who is to be enrolled, and under which key. */
  user_id?: string;
  member_key?: string;
  role?: MemberRole;
}

export interface IntentText {
  name?: string;
  about?: string;
}

/** The owner is the actor who is to sign. */
export type IntentCreated = NewEvent<'intent.created', Terms, IntentText>;

export type IntentCancelled = NewEvent<'intent.cancelled'>;

export type IntentCompleted = NewEvent<'intent.completed', { event_id: string }>;

export type IntentEvent = IntentCreated | IntentCancelled | IntentCompleted;
