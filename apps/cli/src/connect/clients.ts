import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Launch } from './launch.js';

export const CLIENT_NAMES = ['claude-code', 'claude-desktop', 'codex', 'cursor', 'goose'] as const;
export type ClientName = (typeof CLIENT_NAMES)[number];

interface Machine {
  home: string;
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
}

export interface McpClient {
  format: 'json' | 'toml' | 'yaml';
  file(machine: Machine): string;
  /** The key under which its servers are listed. */
  section: string;
  entry(launch: Launch): Record<string, unknown>;
  /** Keys of the entry that are added only if the user has not set them. */
  defaults?: Record<string, unknown>;
  bridgeFlags?: string[];
}

export const thisMachine = (): Machine => ({ home: homedir(), platform: process.platform, env: process.env });

const xdgConfig = ({ home, env }: Machine): string => env.XDG_CONFIG_HOME || join(home, '.config');
const appData = ({ home, env }: Machine): string => env.APPDATA || join(home, 'AppData', 'Roaming');

function desktopFolder(machine: Machine): string {
  if (machine.platform === 'darwin') return join(machine.home, 'Library', 'Application Support');
  return machine.platform === 'win32' ? appData(machine) : xdgConfig(machine);
}

function gooseFolder(machine: Machine): string {
  if (machine.env.GOOSE_PATH_ROOT) return join(machine.env.GOOSE_PATH_ROOT, 'config');
  return machine.platform === 'win32'
    ? join(appData(machine), 'Block', 'goose', 'config')
    : join(xdgConfig(machine), 'goose');
}

export const claudeSettingsFile = ({ home, env }: Machine): string =>
  join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'settings.json');

export const CLIENTS: Record<ClientName, McpClient> = {
  'claude-code': {
    format: 'json',
    file: ({ home, env }) => join(env.CLAUDE_CONFIG_DIR || home, '.claude.json'),
    section: 'mcpServers',
    entry: (launch) => ({ type: 'stdio', ...launch }),
  },
  'claude-desktop': {
    format: 'json',
    file: (machine) => join(desktopFolder(machine), 'Claude', 'claude_desktop_config.json'),
    section: 'mcpServers',
    entry: (launch) => ({ ...launch }),
    // The folder in which it starts a server says nothing about the conversation.
    bridgeFlags: ['--no-repository'],
  },
  codex: {
    format: 'toml',
    file: ({ home, env }) => join(env.CODEX_HOME || join(home, '.codex'), 'config.toml'),
    section: 'mcp_servers',
    entry: (launch) => ({ ...launch }),
    // The bridge may have to start the server first.
    defaults: { startup_timeout_sec: 60 },
  },
  cursor: {
    format: 'json',
    file: ({ home }) => join(home, '.cursor', 'mcp.json'),
    section: 'mcpServers',
    entry: (launch) => ({ type: 'stdio', ...launch }),
  },
  goose: {
    format: 'yaml',
    file: (machine) => join(gooseFolder(machine), 'config.yaml'),
    section: 'extensions',
    entry: ({ command, args }) => ({ enabled: true, type: 'stdio', name: 'engram', cmd: command, args }),
    defaults: { description: 'Long-term memory', timeout: 300 },
  },
};
