import { Fault } from '#kernel';
import type { Embedder, EmbeddingsSource, OpenOptions } from './embedder.js';
import { openEndpoint } from './endpoint.js';
import { openLocal } from './local/local-embedder.js';

export async function openEmbedder(source: EmbeddingsSource, options: OpenOptions = {}): Promise<Embedder> {
  try {
    options.signal?.throwIfAborted();
    return await (source.kind === 'local' ? openLocal(source, options) : openEndpoint(source, options));
  } catch (error) {
    if (options.signal?.aborted) throw new Fault('Opening the embedding model was cancelled.');
    throw error;
  }
}
