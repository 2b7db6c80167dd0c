import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Fault } from '#kernel';
import type { OpenOptions } from '../embedder.js';
import { codeOf } from '../failures.js';
import { DEFAULT_MODEL, DEFAULT_REVISION, DEFAULT_SHA256 } from './default-model.js';
import { OPTIONAL_FILES, TOKENIZER_FILES, WEIGHTS_FILES } from './model-folder.js';

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
const UNFINISHED = '.unfinished-';
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

const CHECK_NETWORK =
  'Check the network and HF_ENDPOINT, or put the model in a folder and name that in ENGRAM_EMBEDDINGS_MODEL.';
const CHECK_NAME = 'Check that ENGRAM_EMBEDDINGS_MODEL names a public model with ONNX weights.';

const revisionOf = (name: string): string => (name === DEFAULT_MODEL ? DEFAULT_REVISION : 'main');

const downloadFault = (name: string, problem: string, cure: string): Fault =>
  new Fault(`The embedding model ${name} cannot be downloaded: ${problem}. ${cure}`);

/** False if the hub has no such file. `fetch` gives up by itself on a connection that falls silent. */
async function download(name: string, file: string, folder: string, options: OpenOptions): Promise<boolean> {
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const response = await fetch(`${hub}/${name}/resolve/${revisionOf(name)}/${file}`, {
    signal: options.signal,
    // So that the announced length is that of the file.
    headers: { 'accept-encoding': 'identity' },
  });
  if (!response.ok) {
    await response.body?.cancel();
    if (response.status === 404) return false;
    const cure = name !== DEFAULT_MODEL && [401, 403].includes(response.status) ? CHECK_NAME : CHECK_NETWORK;
    throw downloadFault(name, `the hub answered with status ${response.status} for ${file}`, cure);
  }

  const totalBytes = Number(response.headers.get('content-length'));
  const hash = createHash('sha256');
  async function* observed(): AsyncGenerator<Uint8Array> {
    let loadedBytes = 0;
    for await (const bytes of response.body as AsyncIterable<Uint8Array>) {
      hash.update(bytes);
      loadedBytes += bytes.length;
      options.onProgress?.({ file, loadedBytes, totalBytes });
      yield bytes;
    }
  }
  await mkdir(dirname(join(folder, file)), { recursive: true });
  await writeFile(join(folder, file), observed(), { flush: true });
  if (name === DEFAULT_MODEL && hash.digest('hex') !== DEFAULT_SHA256[file]) {
    throw downloadFault(name, `${file} arrived with the wrong checksum`, CHECK_NETWORK);
  }
  return true;
}

async function downloadAll(name: string, folder: string, options: OpenOptions): Promise<void> {
  async function downloadOneOf(files: string[]): Promise<void> {
    for (const file of files) if (await download(name, file, folder, options)) return;
    const cure = name === DEFAULT_MODEL ? CHECK_NETWORK : CHECK_NAME;
    throw downloadFault(name, `the hub has no ${files.join(' or ')}`, cure);
  }

  if (name === DEFAULT_MODEL) {
    for (const file of Object.keys(DEFAULT_SHA256)) await downloadOneOf([file]);
    return;
  }
  for (const file of TOKENIZER_FILES) await downloadOneOf([file]);
  for (const file of OPTIONAL_FILES) await download(name, file, folder, options);
  await downloadOneOf(WEIGHTS_FILES);
}

/** Clears what killed downloads left. A recent folder may belong to a process that is still at work. */
async function removeAbandoned(parent: string): Promise<void> {
  for (const entry of await readdir(parent)) {
    if (!entry.startsWith(UNFINISHED)) continue;
    const folder = join(parent, entry);
    const stats = await stat(folder).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS)
      await rm(folder, { recursive: true, force: true });
  }
}

function explain(name: string, cacheDir: string, error: unknown): Fault {
  if (error instanceof Fault) return error;
  if ((error as NodeJS.ErrnoException).syscall) {
    const cure = 'Check that the disk has room and that this user can write there, or set ENGRAM_MODEL_DIR.';
    return downloadFault(name, `writing to ${cacheDir} failed (${codeOf(error)})`, cure);
  }
  return downloadFault(name, `the connection failed (${codeOf(error) ?? 'no answer'})`, CHECK_NETWORK);
}

/** The folder of a hub model. It appears in one rename, so if it exists it is whole and the hub is not asked. */
export async function cachedModel(name: string, cacheDir: string, options: OpenOptions): Promise<string> {
  if (!HUB_NAME.test(name)) {
    throw new Fault(
      `ENGRAM_EMBEDDINGS_MODEL must be a hub name, such as ${DEFAULT_MODEL}, or an absolute folder.`,
    );
  }
  const parent = join(cacheDir, name);
  const folder = join(parent, revisionOf(name));
  if (existsSync(folder)) return folder;
  try {
    await mkdir(parent, { recursive: true });
    await removeAbandoned(parent);
    const unfinished = await mkdtemp(join(parent, UNFINISHED));
    try {
      // One level down, because a temporary folder is closed to other users and a cache may be shared.
      await downloadAll(name, join(unfinished, 'model'), options);
      await rename(join(unfinished, 'model'), folder);
    } finally {
      await rm(unfinished, { recursive: true, force: true });
    }
  } catch (error) {
    const anotherProcessFinished = existsSync(folder);
    if (!anotherProcessFinished) throw explain(name, cacheDir, error);
  }
  return folder;
}
