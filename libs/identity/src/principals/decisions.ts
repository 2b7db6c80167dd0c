import { forbidden, newId } from '#kernel';
import type { AccountRole, Actor } from '#verbs';
import type { PrincipalCreated } from '../events.js';
import type { PrincipalRow } from '../rows.js';

/** A human, an orchestrator, a sub-agent. */
const MAX_OWNERS = 2;

/** The principal itself, or an owner above it. */
export const controls = (actor: Actor, principal: PrincipalRow): boolean =>
  principal.id === actor.id || principal.owner_ids.includes(actor.id);

/** Administrators see and stop every account, but control only their own. */
export const oversees = (actor: Actor, principal: PrincipalRow): boolean =>
  controls(actor, principal) || actor.roles.includes('admin');

function principalCreated(data: PrincipalCreated['data'], text: PrincipalCreated['text']): PrincipalCreated {
  const id = newId('principal');
  return {
    type: 'principal.created',
    subject: id,
    owner: id,
    data: { ...data, roles: [...new Set(data.roles)] },
    text,
  };
}

export function createUser(
  actor: Actor,
  {
    name,
    email,
    roles = [],
  }: {
    name: string;
    email: string;
    roles?: AccountRole[];
  },
): PrincipalCreated {
  if (actor.token.expiresAt) {
    // The invited person could only mint tokens that expire with it, and nobody else may issue them one.
    throw forbidden('A token that expires cannot invite a person. Use one with no expiry.');
  }
  return principalCreated({ kind: 'human', roles, owner_ids: [] }, { name, email });
}

function demandAgentRoles(actor: Actor, roles: AccountRole[], ownerCount: number): void {
  if (roles.includes('admin'))
    throw forbidden('An agent is never an administrator. Leave out the admin role.');
  if (roles.includes('agent_manager') && ownerCount >= MAX_OWNERS) {
    throw forbidden('A sub-agent cannot own agents. Leave out the agent_manager role.');
  }
  const lacking = actor.roles.includes('admin')
    ? undefined
    : roles.find((role) => !actor.roles.includes(role));
  if (lacking)
    throw forbidden(`You cannot give the ${lacking} role, since you do not hold it. Leave it out.`);
}

export function createAgent(
  actor: Actor,
  { name, description, roles = [] }: { name: string; description?: string; roles?: AccountRole[] },
): PrincipalCreated {
  const ownerIds = [...actor.ownerIds, actor.id];
  demandAgentRoles(actor, roles, ownerIds.length);
  return principalCreated({ kind: 'agent', roles, owner_ids: ownerIds }, { name, description });
}
