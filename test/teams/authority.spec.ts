import { encode } from 'gpt-tokenizer';
import { connectMcp } from '../support/mcp.js';
import { Person } from '../support/person.js';
import { outcome, useTeamServer } from './team.js';

const shared = useTeamServer();

describe('every verb against every kind of token', () => {
  const OWNERS = [
    'administrator',
    'administrator, no sharing',
    'manager',
    'orchestrator',
    'owner',
    'auditor',
  ];
  const UNPINNED_WRITERS = [
    ...OWNERS,
    'restricted',
    'agent',
    'restricted, no sharing',
    'restricted, auditing',
  ];
  const WRITERS = [...UNPINNED_WRITERS, 'pinned'];
  const UNPINNED_READERS = [...UNPINNED_WRITERS, 'administrator, read-only', 'restricted, read-only'];
  const READERS = [...UNPINNED_READERS, 'pinned', 'pinned, read-only'];

  /** Who may call what. A name with a star is an MCP tool as well as a route. */
  const TABLE: [string[], string][] = [
    [[...READERS, 'ingest'], 'whoami*'],
    [READERS, 'recall* get_memory* list_memories* list_entities get_status get_settings'],
    [READERS, 'list_projects* get_project* list_grantees* list_grants*'],
    [READERS, 'list_inbox* get_recap* list_recaps stream_events'],
    [UNPINNED_READERS, 'list_principals list_tokens list_pools list_merges audit_writes audit_reads'],
    [
      [
        'administrator',
        'administrator, no sharing',
        'administrator, read-only',
        'auditor',
        'restricted, auditing',
      ],
      'verify_log read_log get_rebuild',
    ],
    [WRITERS, 'remember* remember_batch rescope_memory* lend_to_task* close_task* revoke_grant*'],
    [WRITERS, 'revise_memory* forget_memory* revert_memory* resolve_contradiction* review_clashes'],
    [READERS, 'check_knowledge* list_fixes'],
    [WRITERS, 'fix_knowledge* undo_fix'],
    [OWNERS, 'erase_memory erase_queries'],
    [OWNERS, 'create_binding retire_binding challenge_binding prove_binding'],
    [OWNERS, 'bind_channel unbind_channel inherit_channels erase_channel_event'],
    [READERS, 'resolve_binding check_binding* list_project_channels* resolve_channel'],
    [READERS, 'list_channel_events get_channel_event'],
    [UNPINNED_READERS, 'list_bindings list_intents get_intent'],
    [UNPINNED_WRITERS, 'create_intent cancel_intent'],
    [
      ['administrator', 'administrator, no sharing', 'ingest'],
      'list_relay_channels ingest_channel_events list_outbox acknowledge_outbox',
    ],
    [OWNERS, 'quarantine_token undo_quarantine list_quarantines get_quarantine'],
    [READERS, 'list_contradictions get_contradiction get_recall'],
    [READERS, 'get_consolidation get_preferences export_memories export_articles export_memberships'],
    [WRITERS, 'add_turns pin_reply infer_recap consolidate import_memories import_articles'],
    [OWNERS, 'update_preferences publish_article unpublish_article erase_article'],
    [READERS, 'chat get_chat'],
    [READERS, 'get_article* search_articles* get_proposal* list_proposals'],
    [WRITERS, 'save_article* upload_document undeclare_article review_proposal* withdraw_proposal'],
    [UNPINNED_READERS, 'audit_access diff_memories'],
    [WRITERS, 'suggest_memories* review_recap* accept_memories* withdraw_recap*'],
    [
      WRITERS.filter((kind) => !kind.endsWith('no sharing')),
      'share_memory* declare_article* propose_article*',
    ],
    [UNPINNED_WRITERS, 'create_project* merge_entities* undo_merge*'],
    [UNPINNED_READERS, 'list_project_changes'],
    [UNPINNED_WRITERS, 'accept_project_change decline_project_change'],
    [[], 'start_session end_session'],
    [OWNERS, 'accept_invitation create_sign_in create_token revoke_token rotate_token update_principal'],
    [OWNERS, 'update_project add_member remove_member create_pool dissolve_pool'],
    [['administrator', 'administrator, no sharing', 'manager', 'orchestrator'], 'create_agent*'],
    [['administrator', 'administrator, no sharing'], 'create_user update_settings rebuild'],
  ];
  const VERBS = TABLE.flatMap(([allowed, names]) =>
    names.split(' ').map((name) => ({ name: name.replace('*', ''), isTool: name.endsWith('*'), allowed })),
  );
  const TOOLS = VERBS.filter(({ isTool }) => isTool);
  const namesOf = (verbs) => verbs.map(({ name }) => name).sort();

  // Authority is judged before arguments, so this tells the permitted from the refused and changes nothing.
  const PROBE = { no_such_argument: 'x' };
  const expectedOf = (verbs, kind) =>
    Object.fromEntries(
      verbs.map(({ name, allowed }) => [name, allowed.includes(kind) ? 'invalid_argument' : 'forbidden']),
    );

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
      Object.entries(methods).map(([method, { operationId: name }]) => ({
        name,
        method: method.toUpperCase(),
        path: `${path.replace(/\{\w+\}/g, 'x')}?${new URLSearchParams(PROBE)}`,
      })),
    );
  });

  const walkRoutes = async (caller) =>
    Object.fromEntries(
      await Promise.all(
        routes.map(async ({ name, method, path }) => [
          name,
          (await caller.http(method, path, method === 'GET' ? undefined : {})).body.code,
        ]),
      ),
    );

  it.each([...READERS, 'ingest'])(
    '%s reaches what the table says, and is offered just that',
    async (kind) => {
      expect(await walkRoutes(callers[kind])).toEqual(expectedOf(VERBS, kind));

      const { client, call } = await connectMcp(callers[kind]);
      const offered = TOOLS.filter(({ allowed }) => allowed.includes(kind));
      expect(namesOf((await client.listTools()).tools)).toEqual(namesOf(offered));
      const called = await Promise.all(
        TOOLS.map(async ({ name }) => [name, await outcome(call(name, PROBE))]),
      );
      expect(Object.fromEntries(called)).toEqual(expectedOf(TOOLS, kind));
      expect(await outcome(call('list_pending'))).toBe(READERS.includes(kind) ? 'ok' : 'forbidden');
    },
  );

  it('an unknown token reaches nothing', async () => {
    const codes = Object.values(await walkRoutes(new Person(shared.server, 'unknown')));
    expect(codes).toEqual(VERBS.map(() => 'unauthenticated'));
  });

  it("keeps a restricted token's tools under 6,000 tokens", async () => {
    const { tools } = await (await connectMcp(callers.restricted)).client.listTools();
    expect(encode(JSON.stringify(tools)).length).toBeLessThan(6000);
  });
});
