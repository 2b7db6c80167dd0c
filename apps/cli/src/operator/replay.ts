import { once } from 'node:events';
import { startReplay } from '#server';
import type { Settings } from '#settings';
import { note, print } from '../output.js';
import { withProgress } from '../progress.js';
import { replayFolder } from './replay-folder.js';
import { withSource } from './source.js';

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
