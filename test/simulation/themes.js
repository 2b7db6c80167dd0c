/**
 * Spread evenly, no subject would get far in one world. So each world has a theme: entries that it draws more often,
 * and its own odds that a text holds a secret, that a call names a repository, and that something has an end.
 */
import accountChecks from './checks/accounts.js';
import articleChecks from './checks/articles.js';
import channelChecks from './checks/channels.js';
import contradictionChecks from './checks/contradictions.js';
import accountCommands from './commands/accounts.js';
import articleCommands from './commands/articles.js';
import channelCommands from './commands/channels.js';
import expiryCommands from './commands/expiry.js';
import projectCommands from './commands/projects.js';
import proposalCommands from './commands/proposals.js';
import { clashScene, lockOutScene, pryingScene, secretScene, teamScenes } from './commands/scenes.js';
import tokenCommands from './commands/tokens.js';
import { CHECKS, COMMANDS } from './entries.js';
import { only } from './focus.js';

const named = (...verbs) => only([...COMMANDS, ...CHECKS], verbs);

const ARTICLES = [...articleCommands, ...proposalCommands, ...articleChecks];
const CHANNELS = [...channelCommands, ...channelChecks];
const RIGGED_ONLY = [...CHANNELS, ...expiryCommands, clashScene, ...contradictionChecks];

/** `stresses` pairs a factor with entries. The first pair that has an entry counts. `opening` runs first. */
const theme = (stresses, odds, opening = []) => ({
  opening,
  stresses: [...stresses, [0, [...ARTICLES, ...CHANNELS]]],
  odds: { secret: 6, repository: 6, end: 10, replacement: 8, ...odds },
});

const THEMES = [
  theme([[3, CHANNELS]]),
  theme([]),
  theme([
    [12, ARTICLES],
    [6, named('add_member', 'remove_member', 'list_inbox')],
  ]),
  theme(
    [
      [14, teamScenes],
      [4, [...projectCommands, ...named('add_member', 'remove_member', 'list_projects')]],
      [2, named('remember')],
    ],
    { repository: 55 },
    teamScenes,
  ),
  theme(
    [
      [60, named('accept_invitation', 'start_session')],
      [6, [...tokenCommands, ...accountChecks, lockOutScene]],
      [3, [...accountCommands, ...expiryCommands]],
    ],
    { end: 45 },
    [pryingScene, lockOutScene],
  ),
  theme(
    [[4, [...named('revise_memory', 'revert_memory', 'erase_memory'), ...expiryCommands, clashScene]]],
    {
      secret: 25,
      end: 40,
      replacement: 30,
    },
    [secretScene],
  ),
];

export function themeOf(worldSeed, isRigged) {
  const { stresses, ...rest } = THEMES[worldSeed % THEMES.length];
  return { stresses: isRigged ? stresses : [[0, RIGGED_ONLY], ...stresses], ...rest };
}

export function weightIn({ stresses }, entry) {
  const [factor] = stresses.find(([, entries]) => entries.includes(entry)) ?? [1];
  return Math.round(10 * factor * entry.weight);
}
