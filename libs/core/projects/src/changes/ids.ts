import { createHash } from 'node:crypto';

/**
 * A change has no event of its own, since one event can concern many principals. So its id is derived, the same on
 * every replay.
 */
const changeId = (...parts: (string | number)[]): string =>
  `chg_${createHash('sha256').update(parts.join(' ')).digest('hex').slice(0, 20)}`;

/** The id is stored in the clear, so it comes from the repository's place in the list, and never from its name. */
export const routeId = (eventId: string, userId: string, place: number): string =>
  changeId(eventId, userId, place);

export const poolChangeId = (poolId: string, userId: string): string => changeId(poolId, userId);
