import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import { adminToken } from '../connection.js';
import { tellStory } from '../demo/story.js';
import { note, print } from '../output.js';
import { stopSignal } from '../stop-signal.js';

async function runOn(dataDir: string, stop: AbortSignal): Promise<void> {
  // Not process.env: the user's settings could name their real database.
  const env = { ENGRAM_EMBEDDINGS: 'off' };
  const settings = (await import('#settings')).loadSettings(env, { dataDir, port: '0', logLevel: 'error' });
  stop.throwIfAborted();
  const { startServer } = await import('#server');
  stop.throwIfAborted();
  const server = await startServer(settings);
  try {
    await tellStory(server.url, await adminToken(dataDir), stop);
  } finally {
    await server.close();
  }
}

async function run(): Promise<void> {
  const stop = stopSignal();
  const dataDir = mkdtempSync(join(tmpdir(), 'engram-demo-'));
  const remove = (): void => rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 });
  // A stop that misses its deadline exits without unwinding.
  process.once('exit', remove);
  try {
    print('Starting a throwaway server. It takes a few seconds, and touches no data of yours.');
    await runOn(dataDir, stop);
  } catch (error) {
    if (error !== stop.reason) throw error;
    note('Interrupted.');
    process.exitCode = 1;
  } finally {
    remove();
  }
  print('\nThe throwaway server and its data are gone. To start your own, run "engram serve".');
}

export function demo(program: Command): void {
  program.command('demo').description('watch two agents share memory, on a throwaway server').action(run);
}
