import { encode } from 'gpt-tokenizer';
import type { Authority } from '#verbs';
import { VERBS } from '../../apps/server/src/features.js';
import { connectMcp } from '../support/mcp.js';
import { Person } from '../support/person.js';
import { outcome, useTeamServer } from './team.js';

const shared = useTeamServer();

const ADMINISTRATORS = ['administrator', 'administrator, no sharing'];
const AGENT_MANAGERS = [...ADMINISTRATORS, 'manager', 'orchestrator'];
const OWNERS = [...AGENT_MANAGERS, 'owner', 'auditor'];
const UNPINNED_WRITERS = [...OWNERS, 'restricted', 'agent', 'restricted, no sharing', 'restricted, auditing'];
const WRITERS = [...UNPINNED_WRITERS, 'pinned'];
const UNPINNED_READERS = [...UNPINNED_WRITERS, 'administrator, read-only', 'restricted, read-only'];
const READERS = [...UNPINNED_READERS, 'pinned', 'pinned, read-only'];
const EVERY_KIND = [...READERS, 'ingest'];

/** The kinds of token that hold each authority. Which verb asks for which is pinned in authority-of-verbs.spec.ts. */
const HOLDERS: Record<Authority, string[]> = {
  identify: EVERY_KIND,
  read: READERS,
  read_account: UNPINNED_READERS,
  audit: [...ADMINISTRATORS, 'administrator, read-only', 'auditor', 'restricted, auditing'],
  write: WRITERS,
  write_account: UNPINNED_WRITERS,
  share: WRITERS.filter((kind) => !kind.endsWith('no sharing')),
  manage: OWNERS,
  manage_agents: AGENT_MANAGERS,
  forward: [...ADMINISTRATORS, 'ingest'],
  administer: ADMINISTRATORS,
  sign_in: [],
  sign_out: [],
};

const DECLARED = VERBS.map(({ declaration }) => declaration);
const TOOLS = DECLARED.filter(({ tool }) => tool);
const namesOf = (verbs) => verbs.map(({ name }) => name).sort();

// Authority is judged before arguments, so this tells the permitted from the refused and changes nothing.
const PROBE = { no_such_argument: 'x' };

const byName = async (verbs, codeOf) =>
  Object.fromEntries(await Promise.all(verbs.map(async (verb) => [verb.name, await codeOf(verb)])));

let callers;
let routes;
beforeAll(async () => {
  const { server } = shared;
  const { admin } = server;
  const project_ids = [await admin.project()];
  callers = {
    administrator: admin,
    'administrator, no sharing': await admin.withNewToken({ role: 'owner', can_share: false }),
    'administrator, read-only': await admin.withNewToken({ role: 'owner', read_only: true }),
    manager: await server.user('Manager', ['agent_manager']),
    auditor: await server.user('Auditor', ['auditor']),
    owner: await server.user(),
    orchestrator: await admin.agent('Lead', { roles: ['agent_manager'], token_role: 'owner' }),
    agent: await admin.agent('Worker', { roles: ['agent_manager'] }),
    restricted: await admin.withNewToken(),
    'restricted, no sharing': await admin.withNewToken({ can_share: false }),
    'restricted, read-only': await admin.withNewToken({ read_only: true }),
    'restricted, auditing': await admin.withNewToken({ roles: ['auditor'] }),
    pinned: await admin.withNewToken({ project_ids }),
    'pinned, read-only': await admin.withNewToken({ project_ids, read_only: true }),
    ingest: await admin.withNewToken({ role: 'ingest' }),
  };
  const { paths } = await (await fetch(`${server.url}/openapi.json`)).json();
  routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      name: operation.operationId,
      authority: operation['x-authority'],
      method: method.toUpperCase(),
      path: `${path.replace(/\{\w+\}/g, 'x')}?${new URLSearchParams(PROBE)}`,
    })),
  );
});

const walkRoutes = (caller) =>
  byName(routes, async ({ method, path }) => {
    const { body } = await caller.http(method, path, method === 'GET' ? undefined : {});
    return body.code;
  });

it('publishes every verb as a route, with the authority that it declares', async () => {
  const authorityOf = ({ authority }) => authority;
  expect(await byName(routes, authorityOf)).toEqual(await byName(DECLARED, authorityOf));
});

it.each(EVERY_KIND)('%s reaches what its authorities allow, and is offered just that', async (kind) => {
  const isHeld = ({ authority }) => HOLDERS[authority].includes(kind);
  const expected = (verb) => (isHeld(verb) ? 'invalid_argument' : 'forbidden');
  expect(await walkRoutes(callers[kind])).toEqual(await byName(routes, expected));

  const { client, call } = await connectMcp(callers[kind]);
  expect(namesOf((await client.listTools()).tools)).toEqual(namesOf(TOOLS.filter(isHeld)));
  expect(await byName(TOOLS, ({ name }) => outcome(call(name, PROBE)))).toEqual(
    await byName(TOOLS, expected),
  );
  expect(await outcome(call('list_pending'))).toBe(READERS.includes(kind) ? 'ok' : 'forbidden');
});

it('lets an unknown token reach nothing', async () => {
  const codes = Object.values(await walkRoutes(new Person(shared.server, 'unknown')));
  expect(codes).toEqual(DECLARED.map(() => 'unauthenticated'));
});

it("keeps a restricted token's tools under 6,000 tokens", async () => {
  const { tools } = await (await connectMcp(callers.restricted)).client.listTools();
  expect(encode(JSON.stringify(tools)).length).toBeLessThan(6000);
});
