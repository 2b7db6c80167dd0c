import { isAbsolute } from 'node:path';
import type { Embedder, LocalSource, OpenOptions } from '../embedder.js';
import { DEFAULT_MODEL } from './default-model.js';
import { cachedModel } from './hub.js';
import { readModel, unusableModel } from './model-folder.js';
import { ModelThread, startWorker } from './model-thread.js';

/** The first answer shows that the model loads and runs, and how long its vectors are. */
async function dimensionsOf(thread: ModelThread, folder: string, signal?: AbortSignal): Promise<number> {
  const cancel = (): void => void thread.close();
  signal?.addEventListener('abort', cancel);
  try {
    return (await thread.embed('query', 'dimensions')).length;
  } catch {
    await thread.close();
    throw unusableModel(
      folder,
      'its weights or its tokenizer are damaged, unsupported or too large for memory',
    );
  } finally {
    signal?.removeEventListener('abort', cancel);
  }
}

export async function openLocal(source: LocalSource, options: OpenOptions): Promise<Embedder> {
  const name = source.model ?? DEFAULT_MODEL;
  const folder = isAbsolute(name) ? name : await cachedModel(name, source.cacheDir, options);
  const model = await readModel(folder);
  options.signal?.throwIfAborted();
  const thread = new ModelThread(startWorker(model));
  return {
    // A folder's path is left out: moving the files does not change the vectors.
    id: `${isAbsolute(name) ? 'folder' : name}@${model.fingerprint}`,
    dimensions: await dimensionsOf(thread, folder, options.signal),
    embedPassages: (texts) =>
      Promise.all(texts.map((text) => thread.embed('passage', model.prefixes.passage + text))),
    embedQuery: (text) => thread.embed('query', model.prefixes.query + text),
    close: () => thread.close(),
  };
}
