import fs from 'node:fs';
import { mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';

/** The part of Emscripten's file system that PGlite leaves untyped. */
interface Emscripten {
  NODEFS: {
    realPath(node: unknown): string;
    tryFSOperation(operation: () => void): void;
    stream_ops: { fsync?(stream: { nfd?: number; node: unknown }): number };
  };
}

export function syncPath(path: string): void {
  // Windows cannot flush a folder, and flushes a file only if it is open for writing.
  const isFolder = fs.statSync(path).isDirectory();
  if (isFolder && process.platform === 'win32') return;
  const fd = fs.openSync(path, isFolder ? 'r' : 'r+');
  try {
    fs.fsyncSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}

function addFsync(module: unknown): void {
  const { NODEFS } = module as Emscripten;
  NODEFS.stream_ops.fsync = ({ nfd, node }) => {
    // This turns a failure into an errno, so that PostgreSQL learns of it and does not confirm the commit.
    NODEFS.tryFSOperation(() => (nfd === undefined ? syncPath(NODEFS.realPath(node)) : fs.fsyncSync(nfd)));
    return 0;
  };
}

/** PGlite's own file system reports every fsync as done without making it. */
class DurableFS extends NodeFS {
  override async init(...args: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const { emscriptenOpts } = await super.init(...args);
    return { emscriptenOpts: { ...emscriptenOpts, preRun: [...(emscriptenOpts.preRun ?? []), addFsync] } };
  }
}

const SETTINGS = [
  // The default, fdatasync, is a stub in WebAssembly that never reaches the file system.
  'wal_sync_method=fsync',
  // How much of the log a checkpoint may keep for reuse.
  'max_wal_size=128MB',
  // ANALYZE holds the one connection. A tenth of the usual sample is enough for lookups by key.
  'default_statistics_target=10',
  // Nothing reads the server's log, which would quote statements and values.
  'log_min_messages=panic',
];

export function openDurably(folder: string): Promise<PGlite> {
  const withFsync = PGlite.defaultStartParams.filter((parameter) => parameter !== '-F');
  return PGlite.create({
    fs: new DurableFS(folder),
    startParams: [...withFsync, ...SETTINGS.flatMap((setting) => ['-c', setting])],
  });
}

/** Creates the database beside its place and then moves it in, so that a crash never leaves half of one. */
export async function createCluster(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { recursive: true, mode: 0o700 });
  const pglite = await PGlite.create({ fs: new NodeFS(draft) });
  await pglite.close();
  for (const entry of readdirSync(draft, { recursive: true, encoding: 'utf8' })) syncPath(join(draft, entry));
  syncPath(draft);
  renameSync(draft, folder);
  syncPath(dirname(folder));
}
