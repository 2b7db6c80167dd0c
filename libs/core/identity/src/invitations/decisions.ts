import { forbidden } from '#kernel';
import type { Actor } from '#verbs';
import type { TokenRevoked } from '../events.js';
import type { TokenRow } from '../rows.js';
import { revokeToken } from '../tokens/decisions.js';

/**
 * Ends the tokens of a person and their agents, except the sign-in that accepts, whose secret only its browser has. It
 * refuses a token that expires or cannot share, because every later token would inherit that limit and nobody else may
 * issue the person a better one.
 */
export function endSeenTokens({ id, token: accepting }: Actor, tokens: TokenRow[]): TokenRevoked[] {
  const working = tokens.filter(({ principal_id, revoked_at }) => principal_id === id && !revoked_at);
  if (accepting.expiresAt || (!accepting.canShare && working.some(({ can_share }) => can_share))) {
    throw forbidden(
      'This would accept your invitation, and leave you only tokens that expire or cannot share. Use the link or the token that you were sent.',
    );
  }
  return tokens
    .filter((token) => !(accepting.browser && token.id === accepting.id))
    .flatMap((token) => revokeToken(token, 'accepted'));
}
