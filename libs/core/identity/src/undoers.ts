import { intersection } from 'es-toolkit';
import type { NewEvent } from '#event-log';
import type { PrincipalChanged, PrincipalCreated } from '#identity';
import type { AccountRole } from '#verbs';
import { about, together, type Docket, type Reason, type Undoer } from './docket.js';
import { both, switchedOnBy, undoSetting } from './setting.js';

export const tokenQuarantined = (token: Pick<NewEvent, 'subject' | 'owner'>): NewEvent => ({
  type: 'token.revoked',
  ...token,
  data: { cause: 'quarantined' },
});

export const undoTokens = undoSetting<NewEvent, boolean>({
  change: switchedOnBy('token.issued', 'token.reinstated'),
  narrowest: both,
  set: (works, _, first, { restoresTokens }) => {
    if (!works) return tokenQuarantined(about(first));
    return restoresTokens ? { type: 'token.reinstated', ...about(first), data: {} } : 'still_revoked';
  },
});

type AccountEvent = PrincipalCreated | PrincipalChanged;

/** Only an administrator changes a person's account, and never their own. So one administrator always remains. */
function changeAccount(
  first: NewEvent,
  data: PrincipalChanged['data'],
  { actor, principals }: Docket,
): NewEvent | Reason {
  if (first.subject === actor.id) return 'own_account';
  const principal = principals.get(first.subject);
  const overrules = data.disabled === false && principal?.disabled_by_administrator;
  const mayChange = actor.roles.includes('admin') || (principal?.owner_ids.includes(actor.id) && !overrules);
  return mayChange ? { type: 'principal.changed', ...about(first), data } : 'needs_administrator';
}

/** An account cannot be removed, so its creation is reversed by disabling it. */
const undoEnabling = undoSetting<AccountEvent, boolean>({
  change: (event) => {
    if (event.type === 'principal.created') return { before: false, after: true };
    const { disabled, was } = event.data;
    return disabled === undefined ? undefined : { before: !was.disabled, after: !disabled };
  },
  narrowest: both,
  set: (isEnabled, _, first, docket) =>
    changeAccount(first, { disabled: !isEnabled, was: { disabled: isEnabled } }, docket),
});

const undoMarks = undoSetting<AccountEvent, boolean>({
  change: ({ type, data: { grantee } }) =>
    type === 'principal.changed' && grantee !== undefined ? { before: !grantee, after: grantee } : undefined,
  narrowest: both,
  set: (grantee, was, first, docket) => changeAccount(first, { grantee, was: { grantee: was } }, docket),
});

const undoRoles = undoSetting<AccountEvent, AccountRole[]>({
  change: (event) =>
    event.type === 'principal.changed' && event.data.roles
      ? { before: (event.data.was.roles ?? []).toSorted(), after: event.data.roles.toSorted() }
      : undefined,
  narrowest: intersection,
  set: (roles, was, first, docket) => changeAccount(first, { roles, was: { roles: was } }, docket),
});

export const undoAccounts: Undoer = (history, docket) =>
  together([undoEnabling, undoMarks, undoRoles].map((undo) => undo(history, docket)));
