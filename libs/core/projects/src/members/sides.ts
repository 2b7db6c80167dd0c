import type { ProjectRow } from '../rows.js';

/**
 * Who leaves a project and who stays when a member is removed. An agent is on its owner's side, since an owner can act
 * as it.
 */
export interface Departure {
  project_id: string;
  leaving: string[];
  staying: string[];
}

export interface Account {
  id: string;
  owner_ids: string[];
}

/** `accounts`: the project's owner and its members, with all the agents below them. */
export function sidesOf(
  project: Pick<ProjectRow, 'id' | 'owner_id'>,
  accounts: Account[],
  userId: string,
): Departure {
  const isBelow = ({ owner_ids }: Account): boolean => owner_ids.includes(userId);
  // One whose agent owns the project keeps access through that agent, so their other agents stay too.
  const goesAlone = accounts.some((account) => account.id === project.owner_id && isBelow(account));
  const leaves = (account: Account): boolean => account.id === userId || (!goesAlone && isBelow(account));
  return {
    project_id: project.id,
    leaving: accounts.filter(leaves).map(({ id }) => id),
    staying: accounts.filter((account) => !leaves(account)).map(({ id }) => id),
  };
}
