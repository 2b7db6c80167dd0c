import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { adminTokenFile } from '#kernel';
import { loadSettings } from '#settings';
import { bridgeTokenFile } from '../bridge/bridge-token.js';
import { configuredToken, configuredUrl, type ConnectionOptions } from '../connection.js';
import { Failure, systemCode } from '../failure.js';
import { shellLine } from '../output.js';

const OLDEST_NODE = '20.19';
const GROUP_AND_OTHERS = 0o077;

export function checkNode(version: string): string {
  if (version.localeCompare(OLDEST_NODE, 'en', { numeric: true }) >= 0) return version;
  throw new Failure(`Node ${version} is too old. Install ${OLDEST_NODE} or later.`);
}

export function checkSettings({ dataDir }: ConnectionOptions): string {
  loadSettings(process.env, { dataDir });
  configuredUrl();
  configuredToken();
  return 'Valid.';
}

export function checkDataFolder(dataDir: string): string {
  if (!existsSync(dataDir)) {
    throw new Failure(`${dataDir} does not exist. "engram serve" creates it; --data-dir chooses another.`);
  }
  if (!statSync(dataDir).isDirectory()) {
    throw new Failure(`${dataDir} is not a folder. Choose one with --data-dir.`);
  }
  try {
    accessSync(dataDir, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    throw new Failure(
      `${dataDir} cannot be used (${systemCode(error)}). Run as its owner, or use --data-dir.`,
    );
  }
  // Windows keeps permissions in access lists, which the mode does not show.
  if (process.platform === 'win32') return dataDir;

  const exposed = [dataDir, adminTokenFile(dataDir), bridgeTokenFile(dataDir)].filter(
    (path) => existsSync(path) && statSync(path).mode & GROUP_AND_OTHERS,
  );
  if (exposed.length === 0) return `${dataDir}, private to its owner.`;
  throw new Failure(`Open to other users. Run: ${shellLine(['chmod', 'go-rwx', ...exposed])}`);
}
