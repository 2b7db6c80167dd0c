/** Facts for the specs of pure decisions. Each builder gives the plain case, and takes what differs from it. */

export const [MAY, JUNE, JULY, SEPTEMBER, DECEMBER] = ['05', '06', '07', '09', '12'].map(
  (month) => `2026-${month}-01T00:00:00.000Z`,
);

/** Ann, a person with no account role, calling with an owner token. */
export const anActor = ({ token = {}, ...facts } = {}) => ({
  id: 'ann',
  name: 'Ann',
  kind: 'human',
  roles: [],
  ownerIds: [],
  ...facts,
  token: { id: 'tok_1', role: 'owner', readOnly: false, canShare: true, ...token },
});

/** Atlas, Ann's agent, calling with a restricted token. */
export const anAgent = ({ token = {}, ...facts } = {}) =>
  anActor({
    id: 'atlas',
    name: 'Atlas',
    kind: 'agent',
    ownerIds: ['ann'],
    ...facts,
    token: { role: 'restricted', ...token },
  });

/** Ann, calling with a token that reaches only these projects. */
export const pinnedTo = (...projectIds) => anActor({ token: { role: 'project_collaborator', projectIds } });

export const aPrincipal = (facts = {}) => ({
  id: 'ann',
  kind: 'human',
  roles: [],
  owner_ids: [],
  grantee: true,
  disabled: false,
  disabled_by_administrator: false,
  stopped: false,
  ...facts,
});

export const aToken = (facts = {}) => ({
  id: 'tok_1',
  principal_id: 'ann',
  name: 'Laptop',
  role: 'restricted',
  read_only: false,
  can_share: true,
  revoked_at: null,
  ...facts,
});

/** One of Ann's, in her user ring, which has held since June. */
export const aMemory = (facts = {}) => ({
  id: 'mem_1',
  owner_id: 'ann',
  content: 'The summer rate is 12 euros.',
  scope: 'user',
  status: 'current',
  valid_from: JUNE,
  ...facts,
});

export const aProject = (facts = {}) => ({
  id: 'prj_1',
  owner_id: 'ann',
  name: 'Billing',
  repositories: [],
  implicit: false,
  ...facts,
});

/** A live grant from Ann to Bob. The caller says what it covers. */
export const aGrant = (facts = {}) => ({
  id: 'grt_1',
  grantor_id: 'ann',
  grantee_id: 'bob',
  origin: 'share',
  recorded_at: JUNE,
  sharing_on: true,
  grantor_stopped: false,
  grantee_marked: true,
  ...facts,
});

/** For `toThrow`: a refusal with this code, whose message holds these words. */
export const refused = (code, words = '') =>
  expect.objectContaining({ code, message: expect.stringContaining(words) });
