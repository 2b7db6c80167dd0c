import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'engram-bench-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** The server's data folder, and beside it `state`: what has been loaded there, and with which tokens. */
export function openWorkspace(keep) {
  const folder = keep ? resolve(keep) : temporaryFolder();
  mkdirSync(folder, { recursive: true });
  const file = join(folder, 'bench.json');
  const state = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
  return {
    folder,
    dataDir: join(folder, 'data'),
    state,
    save: () => writeFileAtomic(file, JSON.stringify(state), { mode: 0o600 }),
  };
}
