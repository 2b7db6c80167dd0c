import { useAll } from '../../api/hooks.js';
import { usePrincipals } from '../agents/accounts.js';
import type { Token } from '../agents/token-facts.js';

/** An account's tokens, newest first. Empty if the caller does not oversee it, even for an auditor. */
export function useTokensOf(userId: string | undefined): Token[] {
  const enabled = usePrincipals().data?.some(({ user_id }) => user_id === userId) ?? false;
  const { data = [] } = useAll('list_tokens', 'tokens', { user_id: userId ?? '' }, { enabled });
  return data.toReversed();
}

export const useToken = (userId: string | undefined, tokenId: string): Token | undefined =>
  useTokensOf(userId).find(({ token_id }) => token_id === tokenId);
