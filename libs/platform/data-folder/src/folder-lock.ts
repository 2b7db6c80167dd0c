import { closeSync, constants, existsSync, ftruncateSync, openSync, readFileSync, writeSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { tryLock, waitForLockSync } from 'fs-native-extensions';
import { StartupError } from '#kernel';

export interface FolderHolder {
  pid: number;
  url?: string;
  /** Opens that server's backup route. */
  operatorKey?: string;
}

export interface FolderLock {
  /** Tells whoever finds the folder locked where its server listens. */
  announce(server: Omit<FolderHolder, 'pid'>): Promise<void>;
  release(): Promise<void>;
}

// Neither file is ever deleted: a process that had just opened one would lock a file that no other can see.
const LOCK_FILE = 'server.lock';
const HOLDER_FILE = 'server.json';

const openOrCreate = (path: string): number => openSync(path, constants.O_RDWR | constants.O_CREAT, 0o600);

/**
 * The only way to test a lock is to take it, so a mere look could make a starting server believe that another
 * runs. Looking and locking therefore take turns, by a brief second lock on the holder file; that also keeps a
 * reader from seeing a dead holder's name beside a live lock. The turn is synchronous, so that a process never
 * waits for a turn that it holds itself.
 */
function withHolderFile<T>(dataDir: string, work: (holderFd: number) => T): T {
  const holderFd = openOrCreate(join(dataDir, HOLDER_FILE));
  try {
    waitForLockSync(holderFd);
    return work(holderFd);
  } finally {
    closeSync(holderFd);
  }
}

/** The descriptor that holds the lock until it is closed, or undefined if the lock is taken. */
function takeLock(dataDir: string): number | undefined {
  const lockFd = openOrCreate(join(dataDir, LOCK_FILE));
  if (tryLock(lockFd)) return lockFd;
  closeSync(lockFd);
  return undefined;
}

function readHolder(dataDir: string, holderFd: number): FolderHolder {
  try {
    return JSON.parse(readFileSync(holderFd, 'utf8')) as FolderHolder;
  } catch {
    throw new StartupError(
      `The data folder ${dataDir} is in use, but its ${HOLDER_FILE} no longer says by whom. ` +
        `Stop the Engram server that runs on it, then start again.`,
    );
  }
}

function writeHolder(holderFd: number, holder: FolderHolder): void {
  ftruncateSync(holderFd);
  writeSync(holderFd, JSON.stringify(holder), 0);
}

function claim(dataDir: string, holderFd: number): number {
  const lockFd = takeLock(dataDir);
  if (lockFd === undefined) {
    const { pid, url } = readHolder(dataDir, holderFd);
    throw new StartupError(
      `Engram is already running on the data folder ${dataDir} (pid ${pid}${url ? `, ${url}` : ''}). ` +
        `Use that server, stop it first, or choose another folder with --data-dir.`,
    );
  }
  try {
    writeHolder(holderFd, { pid: process.pid });
    return lockFd;
  } catch (error) {
    closeSync(lockFd);
    throw error;
  }
}

export function unusableFolder(dataDir: string, error: unknown): StartupError {
  if (error instanceof StartupError) return error;
  return new StartupError(
    `The data folder ${dataDir} cannot be used (${(error as NodeJS.ErrnoException).code}). ` +
      `Make it a folder that this user can write to, or choose another with --data-dir.`,
    { cause: error },
  );
}

const promised = <T>(work: () => T): Promise<T> => Promise.resolve().then(work);

/** Creates the folder and takes it exclusively. The system frees the lock however the process ends. */
export async function lockFolder(dataDir: string): Promise<FolderLock> {
  let lockFd: number | undefined;
  try {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    lockFd = withHolderFile(dataDir, (holderFd) => claim(dataDir, holderFd));
  } catch (error) {
    throw unusableFolder(dataDir, error);
  }
  return {
    announce: (server) =>
      promised(() => {
        if (lockFd !== undefined)
          withHolderFile(dataDir, (fd) => writeHolder(fd, { pid: process.pid, ...server }));
      }),
    release: () =>
      promised(() => {
        if (lockFd !== undefined) closeSync(lockFd);
        lockFd = undefined;
      }),
  };
}

/** Who holds the folder now. What a dead holder left behind counts for nothing. */
export function folderHolder(dataDir: string): Promise<FolderHolder | undefined> {
  return promised(() => {
    if (!existsSync(join(dataDir, LOCK_FILE))) return undefined;
    return withHolderFile(dataDir, (holderFd) => {
      const lockFd = takeLock(dataDir);
      if (lockFd === undefined) return readHolder(dataDir, holderFd);
      closeSync(lockFd);
      return undefined;
    });
  }).catch((error: unknown) => Promise.reject(unusableFolder(dataDir, error)));
}
