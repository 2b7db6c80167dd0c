import type { Instant } from '#kernel';
import { Grants, holdsAt, type MemoryFacts } from '#memory';
import { whyNotLive } from '#sharing';
import type { Past, PastGrant } from './past.js';

export const OBSTACLES = [
  'revoked',
  'expired',
  'sharing_off',
  'owner_disabled',
  'grantee_not_marked',
  'grantee_disabled',
  'not_current',
  'task_note',
  'sensitive',
  'not_valid',
  'bound_elsewhere',
] as const;
export type Obstacle = (typeof OBSTACLES)[number];

/** Why a grant showed nothing at all. */
export function lapseOf(grant: PastGrant, past: Past, time: Instant): Obstacle | undefined {
  if (grant.revoked) return 'revoked';
  const standing = { ...grant, sharing_on: past.sharing_on, grantor_stopped: past.owner_stopped };
  return whyNotLive(standing, time) ?? (grant.grantee_stopped ? 'grantee_disabled' : undefined);
}

/** Why a live grant that names a memory did not show it, in any situation. */
function hindranceOf(grant: PastGrant, memory: MemoryFacts, time: Instant): Obstacle | undefined {
  if (new Grants([grant]).covering(memory).length === 0) {
    if (memory.status !== 'current') return 'not_current';
    return memory.scope === 'task' ? 'task_note' : 'sensitive';
  }
  if (!holdsAt(memory, time)) return 'not_valid';
  // A call declares one context, but a pool or a repository can declare several projects.
  const { bound_context_id: bound = memory.context_id } = grant;
  return memory.scope === 'context' && bound !== memory.context_id ? 'bound_elsewhere' : undefined;
}

/** Each grant that named the memory, with the first thing that kept it from showing it, if anything did. */
export function judgeGrants(
  memory: MemoryFacts,
  past: Past,
  time: Instant,
): { grant: PastGrant; obstacle?: Obstacle }[] {
  const naming = new Set(
    new Grants(past.grants).covering({ ...memory, scope: 'user', status: 'current', sensitive: false }),
  );
  return past.grants
    .filter((grant) => naming.has(grant))
    .map((grant) => ({ grant, obstacle: lapseOf(grant, past, time) ?? hindranceOf(grant, memory, time) }));
}
