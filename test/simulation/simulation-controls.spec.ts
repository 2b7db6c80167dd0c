import { simulateOnOwnServer } from './rigged-server.js';
import { OPERATIONS_PER_WORLD } from './simulate.js';

/** The seeds of the worlds on which simulation.spec.ts shows that a sound server agrees. */
const [SHARING, ARTICLES, PROJECTS, ACCOUNTS, CHANGES, CHANNELS] = [1, 2, 3, 4, 5, 6];

/** What is wrong; in which world; the built file, its sound expression and the broken one; how it is caught. */
const FLAWS: [string, number, string, string, string, RegExp][] = [
  [
    'a grant shows memories whose ring is out of reach',
    SHARING,
    'core/memory/src/visibility',
    'inReach(memory, here) &&',
    '',
    /: (recall|get_memory) [^]*via\\?":\\?"shared/,
  ],
  [
    'a reader recalls from the articles that they had before',
    ARTICLES,
    'features/articles/src/passages/source',
    'cached?.stamp === stamp',
    'cached',
    /: recall .*"include_articles":true[^]*passage/,
  ],
  [
    'its author recalls a draft',
    ARTICLES,
    'features/articles/src/passages/source',
    '!isOwnDraft(opened)',
    'true',
    /: recall .*"include_articles":true[^]*passage/,
  ],
  [
    "a lead's repository takes a member's writes unasked",
    PROJECTS,
    'core/projects/src/changes/routes',
    ': own_doing',
    ': true',
    /: (remember|recall|list_\w+) /,
  ],
  [
    "a lead's pool widens a member's grant unasked",
    PROJECTS,
    'core/memory/src/visibility',
    'situation.project_groups?.[memory.owner_id]',
    'undefined',
    /: (recall|get_memory) [^]*via\\?":\\?"shared/,
  ],
  [
    'grants outlast a membership',
    PROJECTS,
    'core/sharing/src/departures',
    'departures.endings.push(grantsEndedBy)',
    '',
    /: recall /,
  ],
  [
    'an owner enables what an administrator disabled',
    ACCOUNTS,
    'core/identity/src/principals/decisions',
    'principal.disabled_by_administrator && !isAdministrator',
    'false',
    /: update_principal .*"disabled":false[^]*Expected forbidden/,
  ],
  [
    "an account's roles reach every token",
    ACCOUNTS,
    'core/identity/src/tokens/decisions',
    "token.role === 'owner' ? held",
    'true ? held',
    /: (whoami|read_log|list_\w+|audit_\w+|get_recall) /,
  ],
  [
    "a restricted token reads another's queries",
    ACCOUNTS,
    'platform/verbs/src/actor',
    "token.role === 'owner' ? null",
    'true ? null',
    /: (get_recall|audit_reads|read_log) [^]*lantern/,
  ],
  [
    "the inviter's token outlasts the invitation",
    ACCOUNTS,
    'core/identity/src/invitations/decisions',
    "revokeToken(token, 'accepted')",
    '[]',
    /Expected unauthenticated/,
  ],
  [
    'a token outlasts its expiry',
    ACCOUNTS,
    'core/identity/src/authenticator',
    'hasPassed(actor.token.expiresAt)',
    'false',
    /Expected unauthenticated/,
  ],
  [
    'a token outlasts its rotation',
    ACCOUNTS,
    'core/identity/src/tokens/decisions',
    "revokeToken(token, 'rotated')",
    '[]',
    /Expected unauthenticated/,
  ],
  [
    'a cache keeps a grant that has expired',
    CHANGES,
    'core/sharing/src/grant-source',
    'grant.expires_at ?? []',
    '[]',
    /: (recall|get_memory) /,
  ],
  [
    'a wide grant covers a secret',
    CHANGES,
    'core/memory/src/grants',
    'memory.sensitive ?',
    'false ?',
    /: (recall|get_memory|audit_access|re\w+_memory|close_task) /,
  ],
  [
    "a revision lifts a memory's end",
    CHANGES,
    'core/lineage/src/decisions',
    '? asked.valid_to : own;',
    '? asked.valid_to : undefined;',
    /: (revise|revert)_memory /,
  ],
  [
    'a mere clash retires a memory',
    CHANGES,
    'features/contradictions/src/checking/findings',
    "tier === 'confident' &&",
    '',
    /555-01|nobody's word/,
  ],
  [
    'an erasure leaves the copies',
    SHARING,
    'core/lineage/src/erase/inquest',
    'survey.copies.filter(',
    '[].filter(',
    /: erase_memory /,
  ],
  [
    'a stranger binds a channel',
    CHANNELS,
    'features/channels/src/links/standing',
    'isAmong(room, provenKeys) ?',
    'true ?',
    /: \w*channel\w* /,
  ],
];

test.each(FLAWS)(
  'the simulation catches a server on which %s',
  async (_, seed, file, sound, broken, caught) => {
    const flaw = { file: `libs/${file}.js`, sound, broken };
    await expect(simulateOnOwnServer({ operations: OPERATIONS_PER_WORLD, seed }, flaw)).rejects.toMatchObject(
      {
        name: 'Disagreement',
        message: expect.stringMatching(caught),
      },
    );
  },
  120_000,
);
