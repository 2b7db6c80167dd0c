import { uniqBy } from 'es-toolkit';
import type { NewEvent, Reversal } from '#event-log';
import type { Scene } from '#verbs';
import type { MemberRemoved } from '../events.js';
import type { Departures } from './departures.js';

export const REMOVAL_WARNING =
  "The members whom it removes take their agents with them. The project's grants between them and those who stay end, " +
  'and its hand-offs to them are withdrawn. Undoing the quarantine brings these back.';

const keyOf = ({ type, subject, data }: NewEvent): string =>
  `${type} ${subject} ${(data as MemberRemoved['data']).user_id}`;

/** A member whom a quarantine removes loses what any other would. These events reverse nothing of their own. */
export async function followingRemovals(
  scene: Scene,
  departures: Departures,
  reversals: Reversal[],
): Promise<Reversal[]> {
  const decided = reversals.map(({ event }) => event);
  const following: NewEvent[][] = [];
  for (const event of decided.filter(({ type }) => type === 'project.member_removed'))
    following.push(await departures.following(scene, event.subject, (event as MemberRemoved).data.user_id));
  const known = new Set(decided.map(keyOf));
  return uniqBy(following.flat(), keyOf)
    .filter((event) => !known.has(keyOf(event)))
    .map((event) => ({ event, reverses: [] }));
}
