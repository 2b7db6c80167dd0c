import { conflict, forbidden, invalidArgument, newId, type Instant } from '#kernel';
import type { Actor } from '#verbs';
import type { IdentityEvent, TokenIssued, TokenLimits, TokenRevoked } from '../events.js';
import { controls } from '../principals/decisions.js';
import type { PrincipalRow, TokenRow } from '../rows.js';

export function tokenIssued(
  principalId: string,
  name: string,
  limits: TokenLimits,
  hash: string,
): TokenIssued {
  return {
    type: 'token.issued',
    subject: newId('token'),
    owner: principalId,
    data: { ...limits, hash },
    text: { name },
  };
}

/** A new token is never stronger than the one that mints it: a limit that is left out is inherited. */
export function limitsWithin({ token }: Actor, asked: Partial<TokenLimits>, now: Instant): TokenLimits {
  const expiresAt = asked.expires_at ?? token.expiresAt;
  if (expiresAt !== undefined && expiresAt <= now) {
    throw invalidArgument('expires_at is in the past. Give a later time, or leave it out.');
  }
  if (expiresAt !== undefined && token.expiresAt !== undefined && expiresAt > token.expiresAt) {
    throw forbidden(
      `A token cannot outlive the one that issues it. Set expires_at to ${token.expiresAt} or earlier.`,
    );
  }
  return {
    role: asked.role ?? 'restricted',
    read_only: asked.read_only ?? false,
    default_project_id: asked.default_project_id,
    expires_at: expiresAt,
  };
}

/** A token reads its principal's memories, so not even an administrator gets one for somebody else. */
export function demandControl(actor: Actor, holder: PrincipalRow): void {
  if (!controls(actor, holder)) {
    throw forbidden(
      'Tokens are issued only to yourself and to agents that you own. Ask the holder to issue it.',
    );
  }
}

export function revokeToken(
  token: TokenRow,
  cause: TokenRevoked['data']['cause'] = 'revoked',
): TokenRevoked[] {
  if (token.revoked_at) return [];
  return [{ type: 'token.revoked', subject: token.id, owner: token.principal_id, data: { cause } }];
}

export function rotateToken(
  actor: Actor,
  token: TokenRow,
  hash: string,
  now: Instant,
): [TokenIssued, ...IdentityEvent[]] {
  const expiresAt = token.expires_at?.toISOString();
  if (token.revoked_at || (expiresAt !== undefined && expiresAt <= now)) {
    throw conflict('A revoked or expired token cannot be rotated. Create a new one.');
  }
  const { role, read_only, default_project_id } = token;
  const asked = {
    role,
    read_only,
    default_project_id: default_project_id ?? undefined,
    expires_at: expiresAt,
  };
  const successor = tokenIssued(token.principal_id, token.name, limitsWithin(actor, asked, now), hash);
  return [
    { ...successor, data: { ...successor.data, replaces: token.id } },
    ...revokeToken(token, 'rotated'),
  ];
}
