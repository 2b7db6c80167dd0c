import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { inspect } from 'node:util';
import { codeOf } from '../../../test/support/person.js';
import { useServer } from '../../../test/support/server.js';
import { Engram, EngramClient, EngramError } from './public.js';

const shared = useServer();
const proxies = [];
afterEach(() => proxies.splice(0).forEach((proxy) => proxy.close().closeAllConnections()));

/** Stands before the real server, and spoils the first requests, one fault each. */
async function behind(faults: ('lose' | 'stall' | 'busy')[], options = {}) {
  const keys = [];
  const proxy = createServer((incoming, outgoing) => {
    const fault = faults.shift();
    keys.push(incoming.headers['idempotency-key']);
    if (fault === 'stall') return;
    if (fault === 'busy') return outgoing.writeHead(503, { 'retry-after': '3600' }).end('Busy');
    const { method, headers } = incoming;
    const forwarded = request(
      shared.server.url + incoming.url,
      { method, headers, agent: false },
      (answer) =>
        fault === 'lose'
          ? outgoing.destroy()
          : answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    outgoing.on('close', () => forwarded.destroy());
    incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
  });
  proxies.push(proxy);
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const person = await shared.server.user();
  const server = { url: `http://127.0.0.1:${proxy.address().port}`, token: person.token };
  return { engram: new Engram({ ...server, ...options }), server, person, keys, proxy };
}

async function all(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

describe('a call', () => {
  it('takes effect once when its answer is lost, and has a key of its own', async () => {
    const { engram, keys } = await behind(['lose']);
    const first = await engram.call('remember', { content: 'Deploys are on Fridays.' });
    const second = await engram.call('remember', { content: 'Deploys are on Fridays.' });

    expect([first.duplicate, second.duplicate]).toEqual([false, true]);
    expect(keys).toEqual([keys[0], keys[0], expect.not.stringContaining(keys[0])]);
    expect((await engram.call('recall', { query: 'deploys' })).memories).toHaveLength(1);
  });

  it('is answered again when the write has no result of its own', async () => {
    const { engram, person } = await behind(['lose']);
    const { memory_id } = await person.remember('Standup is at nine.');
    expect(await engram.call('forget_memory', { memory_id })).toMatchObject({ status: 'forgotten' });
  });

  it('gives the key with which to finish later, when its retries run out', async () => {
    const { engram, person } = await behind(['lose', 'lose'], { retries: 1 });
    const error = await engram.call('create_project', { name: 'Checkout' }).catch((error) => error);
    expect(error).toBeInstanceOf(EngramError);
    expect(error.code).toBe('unreachable');

    await engram.call('create_project', { name: 'Checkout', idempotency_key: error.idempotencyKey });
    expect((await person.call('list_projects')).projects).toHaveLength(1);
  });

  it('is not retried after a refusal, nor sooner than it was told', async () => {
    const { engram, keys } = await behind(['busy']);
    await expect(engram.call('whoami')).rejects.toMatchObject({ retryAfterSeconds: 3600 });
    await expect(engram.call('get_memory', { memory_id: 'a/b' })).rejects.toMatchObject({
      code: 'not_found',
      status: 404,
    });
    expect(keys).toHaveLength(2);
  });

  it('times out, but not while the inbox waits as it was asked to', async () => {
    const { engram } = await behind(['stall'], { retries: 0 });
    expect(await codeOf(engram.call('whoami', {}, { timeoutMs: 50 }))).toBe('timeout');

    const { engram: waiting } = await behind([], { retries: 0 });
    const signal = AbortSignal.timeout(500);
    const call = waiting.call('list_inbox', { wait_seconds: 60 }, { timeoutMs: 50, signal });
    expect(await call.catch((error) => error)).toBe(signal.reason);
  });

  it('is one request with no key from the plain client', async () => {
    const { server, keys } = await behind(['lose']);
    expect(await codeOf(new EngramClient(server).call('remember', { content: 'Once.' }))).toBe('unreachable');
    expect(keys).toEqual([undefined]);
  });

  it('is refused unsent when it would go astray', async () => {
    const { engram, server, keys } = await behind([]);
    for (const memory_id of ['', '..', undefined])
      expect(await codeOf(engram.call('get_memory', { memory_id }))).toBe('invalid_argument');
    expect(await codeOf(engram.call('remembr'))).toBe('invalid_argument');
    for (const [name, value] of Object.entries({
      url: 'localhost:7077',
      token: undefined,
      timeoutMs: 0,
      retries: NaN,
    }))
      expect(() => new Engram({ ...server, [name]: value })).toThrow(name);
    expect(keys).toEqual([]);
    expect(inspect(engram, { showHidden: true })).not.toContain(server.token);
  });
});

it('pages through a list', async () => {
  const { engram } = await behind([]);
  const contents = ['Apples', 'Bridges', 'Comets', 'Dunes', 'Eagles'];
  await engram.call('remember_batch', { memories: contents.map((content) => ({ content })) });

  const pages = await all(engram.pages('list_memories', { limit: 2, cursor: null }));
  expect(pages.map(({ memories }) => memories.length)).toEqual([2, 2, 1]);
  const items = await all(engram.items('list_memories', 'memories', { limit: 2 }));
  expect(items.map(({ content }) => content).sort()).toEqual(contents);
});

it('follows events across a broken connection, until the token is revoked', async () => {
  const { engram, person, proxy } = await behind([]);
  await shared.server.admin.call('update_settings', { sharing: true });
  const owner = await shared.server.user();
  const { memory_id } = await owner.remember('Refresh tokens are single-use.');
  const { grant_id } = await owner.call('share_memory', { memory_id, grantee: person.id });

  const events = engram.events({ last_event_id: 'start' });
  expect((await events.next()).value).toMatchObject({ type: 'grant.created', grant_id, by: owner.id });
  proxy.closeAllConnections();
  await owner.call('revoke_grant', { grant_id });
  expect((await events.next()).value).toMatchObject({ type: 'grant.revoked', grant_id });

  await person.call('revoke_token', { token_id: person.tokenId });
  expect(await codeOf(events.next())).toBe('unauthenticated');
});

it('misses no event during a break that comes before the first, and repeats no older one', async () => {
  const { engram, person, proxy } = await behind([]);
  await shared.server.admin.call('update_settings', { sharing: true });
  const owner = await shared.server.user();
  const { memory_id } = await owner.remember('Refresh tokens are single-use.');
  const { grant_id } = await owner.call('share_memory', { memory_id, grantee: person.id });

  const [forward] = proxy.listeners('request');
  proxy.removeAllListeners('request').once('request', async (incoming, outgoing) => {
    // Passes on the opening of the stream and no more, and ends it once the event has happened.
    const opened = await fetch(shared.server.url + incoming.url, {
      headers: { authorization: incoming.headers.authorization },
    });
    const reader = opened.body.getReader();
    const { value: opening } = await reader.read();
    await reader.cancel();
    await owner.call('revoke_grant', { grant_id });
    proxy.on('request', forward);
    outgoing.writeHead(200, { 'content-type': 'text/event-stream' }).end(opening);
  });
  const events = engram.events();
  expect((await events.next()).value).toMatchObject({ type: 'grant.revoked', grant_id });
  await events.return();
});

it('stops following when told to, or when it never connects', async () => {
  const { engram } = await behind(['lose'], { retries: 0 });
  expect(await codeOf(engram.events().next())).toBe('unreachable');
  const signal = AbortSignal.timeout(300);
  expect(await all(engram.events({}, { signal })).catch((error) => error)).toBe(signal.reason);
});
