import { anActor, pinnedTo, refused } from '../../../../test/support/facts.js';
import { demand, holds } from './authority.js';

const using = (token, ...roles) => anActor({ token, roles });
const [RESTRICTED, INGEST, READ_ONLY] = [{ role: 'restricted' }, { role: 'ingest' }, { readOnly: true }];

it.each([
  ['identify', using(INGEST), using({ browser: 'link' }), 'is no token'],
  ['read', using(READ_ONLY), using(INGEST), 'only forwards'],
  ['read_account', using(RESTRICTED), pinnedTo('prj_1'), 'pinned to projects'],
  ['audit', using({}, 'auditor'), using({}), 'Ask an administrator'],
  ['audit', using(RESTRICTED, 'auditor'), using(RESTRICTED), '--roles auditor'],
  ['write', pinnedTo('prj_1'), using(READ_ONLY), 'read-only'],
  ['write_account', using(RESTRICTED), pinnedTo('prj_1'), 'pinned to projects'],
  ['share', using(RESTRICTED), using({ canShare: false }), 'can_share false'],
  ['manage', using({}), using(RESTRICTED), 'role is restricted'],
  ['manage_agents', using({}, 'agent_manager'), using({}), 'agent_manager role'],
  ['manage_agents', using({}, 'admin'), using(RESTRICTED, 'agent_manager'), 'role is restricted'],
  ['forward', using(INGEST), using({}), 'needs an ingest token'],
  ['forward', using({}, 'admin'), using(RESTRICTED, 'admin'), 'needs an ingest token'],
  ['administer', using({}, 'admin'), using({}, 'auditor', 'agent_manager'), 'Only an administrator'],
  ['administer', using({}, 'admin'), using(READ_ONLY, 'admin'), 'read-only'],
  ['sign_in', using({ browser: 'link' }), using({ browser: 'session' }), 'secret of a sign-in link'],
  ['sign_out', using({ browser: 'session' }), using({}), 'Only a browser'],
])('gives %s to one token, and tells another what it lacks (%#)', (authority, holder, other, words) => {
  expect([holds(holder, authority), holds(other, authority)]).toEqual([true, false]);
  expect(() => demand(other, authority)).toThrow(refused('forbidden', words));
});
