import { anActor, anAgent, aPrincipal, DECEMBER, refused } from '../../../../../test/support/facts.js';
import { changePrincipal, createAgent, createUser, effectiveRoles, oversees } from './decisions.js';

const administrator = anActor({ id: 'root', roles: ['admin'] });
const manager = anActor({ roles: ['agent_manager'] });
const atlas = (facts = {}) =>
  aPrincipal({ id: 'atlas', kind: 'agent', owner_ids: ['ann'], grantee: false, ...facts });

it('invites a person, unless the inviting token expires', () => {
  const invitee = { name: 'Mira', email: 'mira@example.com' };
  expect(createUser(administrator, invitee)).toMatchObject({
    type: 'principal.created',
    data: { kind: 'human', roles: [], owner_ids: [], grantee: true },
    text: invitee,
  });
  const expiring = anActor({ roles: ['admin'], token: { expiresAt: DECEMBER } });
  expect(() => createUser(expiring, invitee)).toThrow(refused('forbidden', 'expires'));
});

describe('a new agent', () => {
  const orchestrator = anAgent({ roles: ['agent_manager'] });
  const created = (actor, ...roles) => createAgent(actor, { name: 'Nova', roles }).data;

  it('stands below its creator and their owner, and is not marked as a grantee', () => {
    expect(created(orchestrator)).toMatchObject({ owner_ids: ['ann', 'atlas'], grantee: false });
  });

  it('may own agents, unless it is a sub-agent', () => {
    expect(created(manager, 'agent_manager').roles).toEqual(['agent_manager']);
    expect(() => created(orchestrator, 'agent_manager')).toThrow(refused('forbidden', 'sub-agent'));
  });

  it('has only roles that its owner holds, and is never an administrator', () => {
    expect(created(administrator, 'auditor').roles).toEqual(['auditor']);
    expect(() => created(manager, 'auditor')).toThrow(refused('forbidden', 'its owner lacks it'));
    expect(() => created(administrator, 'admin')).toThrow(refused('forbidden', 'never an administrator'));
  });
});

it("lets an agent's role lapse while an owner above it lacks the role", () => {
  const below = (...roles) => effectiveRoles(atlas({ roles: ['auditor'] }), [aPrincipal({ roles })]);
  expect([below('auditor'), below('admin'), below()]).toEqual([['auditor'], ['auditor'], []]);
});

it('shows an account to itself, its owners and administrators, and to nobody else', () => {
  const actors = [anAgent(), anActor(), administrator, anActor({ id: 'bob' })];
  expect(actors.map((actor) => oversees(actor, atlas()))).toEqual([true, true, true, false]);
});

describe('changing an account', () => {
  const root = aPrincipal({ id: 'root', roles: ['admin'] });
  const change = (actor, principal, asked, administrators = [root]) =>
    changePrincipal(actor, asked, {
      principal,
      owners: principal.owner_ids.map((id) => aPrincipal({ id, roles: ['agent_manager'] })),
      administrators,
    });

  it('records what changes, with what it was', () => {
    expect(change(manager, atlas(), { grantee: true, disabled: false }).map(({ data }) => data)).toEqual([
      { grantee: true, was: { grantee: false } },
    ]);
    expect(change(manager, atlas(), { grantee: false })).toEqual([]);
  });

  it('is for an owner above it or an administrator, and not for the account itself', () => {
    expect(change(administrator, aPrincipal(), { roles: ['admin'] })).toHaveLength(1);
    expect(() => change(manager, aPrincipal(), { roles: ['admin'] })).toThrow(refused('forbidden', 'own'));
    expect(() => change(anAgent(), atlas(), { grantee: true })).toThrow(refused('forbidden', 'own'));
  });

  it('unmarks an agent as a grantee, and never a person', () => {
    expect(change(administrator, atlas({ grantee: true }), { grantee: false })).toHaveLength(1);
    expect(() => change(administrator, aPrincipal(), { grantee: false })).toThrow(
      refused('invalid_argument'),
    );
  });

  it('gives an agent only the roles that its owners could', () => {
    expect(change(manager, atlas(), { roles: ['agent_manager'] })).toHaveLength(1);
    for (const role of ['auditor', 'admin'])
      expect(() => change(manager, atlas(), { roles: [role] })).toThrow(refused('forbidden', role));
  });

  it.each([{ disabled: true }, { roles: [] }])('keeps the last administrator from %j', (asked) => {
    expect(change(administrator, root, asked, [root, aPrincipal()])).toHaveLength(1);
    expect(() => change(administrator, root, asked)).toThrow(refused('conflict', 'last administrator'));
  });

  it('leaves it to an administrator to enable what an administrator disabled', () => {
    const stopped = atlas({ disabled: true, disabled_by_administrator: true });
    expect(change(manager, atlas({ disabled: true }), { disabled: false })).toHaveLength(1);
    expect(change(administrator, stopped, { disabled: false })).toHaveLength(1);
    expect(() => change(manager, stopped, { disabled: false })).toThrow(refused('forbidden'));
  });

  it("records an administrator's disabling over the owner's, which the owner could take back", () => {
    expect(change(administrator, atlas({ disabled: true }), { disabled: true })).toHaveLength(1);
    expect(change(manager, atlas({ disabled: true }), { disabled: true })).toEqual([]);
  });
});
