import { mkdir, open, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLock } from 'fs-native-extensions';
import { unusableFolder } from '#data-folder';

export const POLL_MS = 50;

async function openLockFile(dataDir: string): Promise<FileHandle> {
  try {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    return await open(join(dataDir, 'bridge.lock'), 'a', 0o600);
  } catch (error) {
    throw unusableFolder(dataDir, error);
  }
}

/** Runs `work` while no other bridge on the folder does. The system frees the lock of a killed bridge. */
export async function withBridgeLock<T>(dataDir: string, work: () => Promise<T>): Promise<T> {
  const file = await openLockFile(dataDir);
  try {
    // Polled, because a blocking wait would occupy a pool thread and hold up this process's exit.
    while (!tryLock(file.fd)) await sleep(POLL_MS);
    return await work();
  } finally {
    await file.close();
  }
}
