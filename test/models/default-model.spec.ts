import { newFolder, open } from './support.js';

const withNetwork = process.env.ENGRAM_TEST_MODEL === '1' ? it : it.skip;

withNetwork('the default model finds a paraphrase, and a vector ignores the rest of its batch', async () => {
  const embedder = await open({ kind: 'local', cacheDir: process.env.ENGRAM_MODEL_DIR || newFolder() });
  expect(embedder.dimensions).toBe(384);
  const memory = 'We chose PostgreSQL over MySQL for its JSONB support';
  const [alone] = await embedder.embedPassages([memory]);
  const [, among] = await embedder.embedPassages(['Zebras gallop. '.repeat(500), memory, '東京 🚀']);
  expect(among).toEqual(alone);

  const similarity = async (query: string) =>
    (await embedder.embedQuery(query)).reduce((sum, value, index) => sum + value * alone[index], 0);
  expect(await similarity('What did we decide about the database?')).toBeGreaterThan(0.25);
  expect(await similarity('How long do I roast a chicken?')).toBeLessThan(0.1);
});
