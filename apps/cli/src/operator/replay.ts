import { once } from 'node:events';
import { existsSync, lstatSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { folderHolder, lockFolder } from '#data-folder';
import { startReplay } from '#server';
import type { Settings } from '#settings';
import { note, print } from '../output.js';
import { withProgress } from '../progress.js';
import { withSource } from './source.js';

const PREFIX = 'engram-replay-';
/** Made only once the folder is locked, so a folder that has it and no holder is abandoned. */
const DATABASE = 'database';

const remove = (folder: string): void => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });

async function removeIfAbandoned(folder: string): Promise<void> {
  const entry = lstatSync(folder);
  const isOwn = entry.isDirectory() && entry.uid === (process.getuid?.() ?? entry.uid);
  if (isOwn && existsSync(join(folder, DATABASE)) && !(await folderHolder(folder))) remove(folder);
}

/**
 * A folder for a replay's copy, removed on exit. A replay that was killed leaves its copy behind, with text that may
 * have been erased since, so those are removed first.
 */
async function replayFolder(): Promise<string> {
  for (const name of readdirSync(tmpdir()).filter((each) => each.startsWith(PREFIX)))
    // Another replay may be removing it at this moment.
    await removeIfAbandoned(join(tmpdir(), name)).catch(() => undefined);
  const folder = mkdtempSync(join(tmpdir(), PREFIX));
  process.once('exit', () => remove(folder));
  await lockFolder(folder);
  return folder;
}

export async function serveReplay(until: string, settings: Settings): Promise<void> {
  const folder = await replayFolder();
  await withSource(settings, async (source) => {
    const replay = await withProgress((stage) =>
      startReplay(settings, {
        source,
        until,
        folder,
        progress: { copying: stage('Copying'), replaying: stage('Replaying') },
      }),
    );
    print(`A read-only replay as of ${replay.time} is listening on ${replay.url}`);
    note("Set ENGRAM_URL to that, and use today's tokens. Ctrl-C stops it and removes its copy.");
    await once(process, 'exit');
  });
}
