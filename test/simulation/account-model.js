/** Which tokens work, and which of their account's roles reach them. */
import { hasPassed, isStopped, lineOf } from './model.js';

export const hasLapsed = (world, token) => Boolean(token.revoked) || hasPassed(world, token.endsAt);
export const works = (world, token) => !hasLapsed(world, token) && !isStopped(token.principal);

export const confers = (held, role) => held.includes('admin') || held.includes(role);

export const accountRoles = (principal) =>
  principal.roles.filter((role) => principal.above.every(({ roles }) => confers(roles, role)));

export function rolesOf({ principal, role, roles = [] }) {
  const held = accountRoles(principal);
  return role === 'owner' ? held : roles.filter((each) => confers(held, each));
}

export const administers = (token) => rolesOf(token).includes('admin');
export const auditsAll = (token) => confers(rolesOf(token), 'auditor');

export const controls = ({ principal }, subject) => lineOf(subject).includes(principal);
export const oversees = (token, subject) => controls(token, subject) || administers(token);
export const audits = (token, subject) => controls(token, subject) || auditsAll(token);

export const readsQueriesOf = (token, asker) =>
  token === asker || (token.principal === asker.principal && token.role === 'owner');

/** An owner decides on its agents' changes to projects, with a token that may decide things. */
export const answersFor = (token, subject) =>
  !token.pins && (token.principal === subject || (token.role === 'owner' && controls(token, subject)));

/** Whether a token may list and end an agent's grants. */
export const supervises = ({ principal, pins }, agent) => !pins && agent.above.includes(principal);
