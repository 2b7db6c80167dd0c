import type { NewEvent } from '#event-log';
import type { Instant } from '#kernel';
import type { AccountRole, TokenRole } from '#verbs';

export interface TokenLimits {
  role: TokenRole;
  read_only: boolean;
  default_project_id?: string;
  expires_at?: Instant;
}

export type PrincipalCreated = NewEvent<
  'principal.created',
  { kind: 'human' | 'agent'; roles: AccountRole[]; owner_ids: string[] },
  { name: string; email?: string; description?: string }
>;

/** `hash` is the SHA-256 of a 256-bit secret, from which the secret cannot be found. */
export type TokenIssued = NewEvent<
  'token.issued',
  TokenLimits & { hash: string; replaces?: string },
  { name: string }
>;

export type TokenRevoked = NewEvent<'token.revoked', { cause: 'revoked' | 'rotated' }>;

export type IdentityEvent = PrincipalCreated | TokenIssued | TokenRevoked;
