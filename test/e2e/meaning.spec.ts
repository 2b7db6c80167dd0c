import { startEmbeddingEndpoint } from '../support/embedding-endpoint.js';
import { eventually, settled } from '../support/eventually.js';
import { TestServer } from '../support/server.js';

const FACT = 'Zebras graze outside.';
const PARAPHRASE = 'equids feed outdoors';
let endpoint, server;

const stateIs = (embeddings) =>
  eventually(async () => expect(await server.admin.call('get_status')).toMatchObject({ embeddings }));

beforeAll(async () => {
  endpoint = await startEmbeddingEndpoint({ equids: 'zebras', feed: 'graze', outdoors: 'outside' });
  server = await TestServer.start({ ENGRAM_EMBEDDINGS: endpoint.url, ENGRAM_EMBEDDINGS_MODEL: 'first' });
  await stateIs('ready');
});
afterAll(async () => {
  await server.dispose();
  endpoint.close();
});

it('finds a memory by its meaning, only for its owner, and nothing for an unrelated question', async () => {
  const [person, other] = [await server.user(), await server.user()];
  await person.remember(FACT);
  await person.remember('Invoices are sent monthly.');
  await settled(person);

  expect(await person.recall(PARAPHRASE)).toEqual([FACT]);
  expect(await person.recall('proofing sourdough overnight')).toEqual([]);
  expect(await other.recall(PARAPHRASE)).toEqual([]);
});

it('stores and finds by words while the model is down, says so, and catches up', async () => {
  const [person, other] = [await server.user(), await server.user()];
  endpoint.isDown = true;
  await person.remember(FACT);
  await stateIs('unavailable');

  expect(await person.call('get_status')).toMatchObject({
    pending: 1,
    embeddings_problem: expect.any(String),
  });
  expect((await other.call('get_status')).pending).toBe(0);
  expect([await person.recall('zebras'), await person.recall(PARAPHRASE)]).toEqual([[FACT], []]);

  expect((await person.call('recall', { query: PARAPHRASE })).notice).toContain('may miss paraphrases');

  endpoint.isDown = false;
  await settled(person);
  expect(await person.recall(PARAPHRASE)).toEqual([FACT]);
});

it('tries a memory again after a rate limit, which is no refusal of its text', async () => {
  const person = await server.user();
  endpoint.isRateLimited = true;
  await person.remember(FACT);
  await eventually(() => expect(endpoint.limitedCalls).toBeGreaterThan(1));
  endpoint.isRateLimited = false;
  await settled(person);
  expect(await person.recall(PARAPHRASE)).toEqual([FACT]);
});

it('passes over a text that the model refuses, and logs none of it', async () => {
  const person = await server.user();
  await person.call('remember_batch', { memories: [{ content: 'Unembeddable runes.' }, { content: FACT }] });
  await settled(person);

  expect(await person.recall('Unembeddable')).toEqual(['Unembeddable runes.']);
  expect(await person.recall(PARAPHRASE)).toEqual([FACT]);
  expect(server.output).not.toMatch(/Unembeddable|Zebras/);
});

it('keeps vectors through a rebuild, and redoes them for another model', async () => {
  const person = await server.user();
  await person.remember(FACT);
  await settled(person);
  const embedsAgain = async (env) => {
    endpoint.texts.length = 0;
    await server.resume(env);
    await stateIs('ready');
    await settled(person);
    expect(await person.recall(PARAPHRASE)).toEqual([FACT]);
    return endpoint.texts.includes(FACT);
  };

  await server.stop();
  await server.inDatabase((query) => query('DROP SCHEMA engram_read CASCADE'));
  expect(await embedsAgain({})).toBe(false);
  await server.stop();
  expect(await embedsAgain({ ENGRAM_EMBEDDINGS_MODEL: 'second' })).toBe(true);
});
