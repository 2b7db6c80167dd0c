import type { Position, Sql } from '#event-log';

export const ACCOUNT_ROLES = ['admin', 'agent_manager', 'auditor'] as const;
export type AccountRole = (typeof ACCOUNT_ROLES)[number];

export const TOKEN_ROLES = ['owner', 'restricted'] as const;
export type TokenRole = (typeof TOKEN_ROLES)[number];

/** Who is calling. The token alone decides it. */
export interface Actor {
  id: string;
  name: string;
  kind: 'human' | 'agent';
  roles: AccountRole[];
  /** The owners above an agent, the human first. */
  ownerIds: string[];
  token: {
    id: string;
    hash: string;
    name: string;
    role: TokenRole;
    readOnly: boolean;
    defaultProjectId?: string;
    expiresAt?: string;
  };
}

/** The port through which a write checks its caller again under the lock. */
export abstract class Actors {
  /** Refuses with `unauthenticated` unless the token works at `position`. */
  abstract byTokenHash(sql: Sql, position: Position, tokenHash: string): Promise<Actor>;
}
