import { join } from 'node:path';
import fastify from 'fastify';
import { CACHE } from './install.js';

/** Runs `work` with Engram's local model, which is also served on loopback in OpenAI's format. */
export async function withEmbeddingsEndpoint(work) {
  const { openEmbedder } = await import('#models');
  const embedder = await openEmbedder({
    kind: 'local',
    model: process.env.ENGRAM_EMBEDDINGS_MODEL,
    cacheDir: join(CACHE, 'models'),
  });
  const app = fastify({ forceCloseConnections: true });
  app.post('/v1/embeddings', async ({ body }) => {
    const vectors = await Promise.all([body.input].flat().map((text) => embedder.embedQuery(text)));
    return { data: vectors.map((vector, index) => ({ index, embedding: [...vector] })) };
  });
  try {
    return await work({ embedder, url: `${await app.listen({ host: '127.0.0.1', port: 0 })}/v1` });
  } finally {
    await app.close();
    await embedder.close();
  }
}
