import { createHash, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { termsOf } from '../quality/bm25.js';
import { notes } from '../speed/corpus.js';
import { latency } from '../support/timing.js';
import { withEmbeddingsEndpoint } from './embeddings-endpoint.js';
import { requirePeer, VERSIONS } from './install.js';

const USER = 'owner';
const SEARCHES = 11;
const EMBEDDED = 200;

export const MEM0_METHOD =
  `mem0ai ${VERSIONS.mem0ai}: called in process, default store, infer: false, telemetry off, ${SEARCHES} ` +
  "searches. Engram's local model embeds its queries and writes, through a loopback endpoint. Its store is " +
  `seeded by one bulk insert of every note's text and Porter stems, with the vectors of the first ${EMBEDDED} ` +
  'notes repeated: it scans every row, whatever the values.';

function openMemory(folder, url, dimension) {
  // Read when the package loads.
  Object.assign(process.env, { MEM0_TELEMETRY: 'false', MEM0_DIR: folder });
  const { Memory } = requirePeer('mem0ai/oss');
  const endpoint = { provider: 'openai', config: { baseURL: url, apiKey: 'unused' } };
  return new Memory({
    embedder: endpoint,
    llm: endpoint,
    vectorStore: { provider: 'memory', config: { dimension, dbPath: join(folder, 'vectors.db') } },
    historyDbPath: join(folder, 'history.db'),
  });
}

/** Writes the rows that `add` would, without its commit and its embedding per note. */
async function seed(memory, embedder, size) {
  const texts = notes(0, size).map(({ content }) => content);
  const vectors = await embedder.embedPassages(texts.slice(0, EMBEDDED));
  // Any call waits for the store to open.
  await memory.getAll({ filters: { user_id: USER } });
  await memory.vectorStore.insert(
    texts.map((_, at) => vectors[at % vectors.length]),
    texts.map(() => randomUUID()),
    texts.map((data) => ({
      user_id: USER,
      data,
      hash: createHash('md5').update(data).digest('hex'),
      textLemmatized: termsOf(data).join(' '),
      createdAt: new Date().toISOString(),
    })),
  );
}

export function measureMem0(folder, { size, questions, writes }) {
  return withEmbeddingsEndpoint(async ({ embedder, url }) => {
    const memory = openMemory(folder, url, embedder.dimensions);
    await seed(memory, embedder, size);
    return {
      recall: await latency(questions.slice(0, SEARCHES), async ({ query }) => {
        const { results } = await memory.search(query, { filters: { user_id: USER }, topK: 8 });
        if (!results.length) throw new Error('mem0ai found nothing in the store that was seeded for it.');
      }),
      remember: await latency(writes, ({ content }) => memory.add(content, { userId: USER, infer: false })),
    };
  });
}
