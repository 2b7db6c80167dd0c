import type { Instant } from '#kernel';
import type { Grant, MemoryFacts } from '#memory';
import { reaches, type Actor } from '#verbs';
import type { Origin } from './events.js';

export const GRANT_STATUSES = ['live', 'suspended', 'expired', 'revoked'] as const;
export type GrantStatus = (typeof GRANT_STATUSES)[number];

/** A grant, with all that its status depends on. */
export interface GrantFacts extends Grant {
  origin: Origin;
  memory_project_id?: string;
  /** The versions that it covered before it was carried. */
  earlier_memory_ids?: string[];
  recorded_at: Instant;
  revoked_at?: Instant;
  revoked_by?: string;
  left_project_id?: string;
  /** Whether it was revoked by a quarantine, which can be undone. */
  quarantined?: boolean;
  /** The times between a quarantine and its undoing. */
  lapses?: { from: Instant; to: Instant }[];
  sharing_on: boolean;
  grantor_name: string;
  grantor_stopped: boolean;
  grantee_name: string;
  grantee_marked: boolean;
}

type Standing = Pick<
  GrantFacts,
  'origin' | 'expires_at' | 'sharing_on' | 'grantor_stopped' | 'grantee_marked'
>;

/** The first thing that keeps a grant that is not revoked from being live. */
export function whyNotLive(
  grant: Standing,
  now: Instant,
): 'expired' | 'sharing_off' | 'owner_disabled' | 'grantee_not_marked' | undefined {
  if (grant.expires_at && grant.expires_at <= now) return 'expired';
  if (!grant.sharing_on) return 'sharing_off';
  if (grant.grantor_stopped) return 'owner_disabled';
  return grant.grantee_marked || grant.origin === 'grant_back' ? undefined : 'grantee_not_marked';
}

/** Revocation is a status, and never a comparison of clocks. Only expiry depends on the time. */
export function statusOf(grant: GrantFacts, now: Instant): GrantStatus {
  if (grant.revoked_at) return 'revoked';
  const reason = whyNotLive(grant, now);
  if (!reason) return 'live';
  return reason === 'expired' ? 'expired' : 'suspended';
}

/** A grant holds from when it is recorded until it ends. A revocation counts only once it is known. */
export function heldAt(grant: GrantFacts, validAt: Instant, knownAt: Instant): boolean {
  const revokedAt =
    grant.revoked_at !== undefined && grant.revoked_at <= knownAt ? grant.revoked_at : undefined;
  const hadLapsed = grant.lapses?.some(
    ({ from, to }) => from <= knownAt && from <= validAt && (validAt < to || knownAt < to),
  );
  if (hadLapsed) return false;
  const ends = [revokedAt, grant.expires_at].filter((end) => end !== undefined);
  return grant.recorded_at <= knownAt && grant.recorded_at <= validAt && ends.every((end) => validAt < end);
}

export const hasEnded = (grant: GrantFacts, now: Instant): boolean =>
  ['revoked', 'expired'].includes(statusOf(grant, now));

export const isPartyTo = ({ id }: Actor, grant: Grant): boolean =>
  id === grant.grantor_id || id === grant.grantee_id;

/**
 * Whether the actor may know of the grant. For a grant of one memory, the grantor's pins are tested against its
 * present project, and the grantee's against its project at the time of the grant, since it may since have moved out
 * of their sight.
 */
export function isVisibleTo(actor: Actor, grant: GrantFacts, memory?: MemoryFacts): boolean {
  if (!isPartyTo(actor, grant)) return false;
  const memoryProjectId = actor.id === grant.grantor_id ? memory?.project_id : grant.memory_project_id;
  return [grant.project_id, grant.bound_project_id, memoryProjectId].every((id) => reaches(actor, id));
}
