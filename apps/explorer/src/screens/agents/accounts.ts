import type { UseQueryResult } from '@tanstack/react-query';
import type { EngramError } from 'engram/client';
import { useAll } from '../../api/hooks.js';
import type { ItemOf } from '../../api/types.js';

export type Principal = ItemOf<'list_principals', 'principals'>;
export type Role = Principal['roles'][number];

export const usePrincipals = (): UseQueryResult<Principal[], EngramError> =>
  useAll('list_principals', 'principals', {});

/** The owners above an agent, the nearest first. */
export function ownersOf({ owner_user_id }: Principal, all: Principal[]): Principal[] {
  const owner = all.find(({ user_id }) => user_id === owner_user_id);
  return owner ? [owner, ...ownersOf(owner, all)] : [];
}
