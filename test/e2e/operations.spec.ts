import { once } from 'node:events';
import { mkdtemp, readFile } from 'node:fs/promises';
import { Agent, request, type IncomingMessage } from 'node:http';
import { connect, createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { eventually } from '../support/eventually.js';
import { connectMcp } from '../support/mcp.js';
import { codeOf, Person, refusal } from '../support/person.js';
import { createTestDatabase } from '../support/postgres.js';
import { spawnServer } from '../support/server-process.js';
import { useServer } from '../support/server.js';

const RATE = 60;
const MIB = 2 ** 20;

const shared = useServer({
  ENGRAM_RATE_LIMIT: String(RATE),
  ENGRAM_FAILED_LOGIN_LIMIT: '3',
  ENGRAM_TRUSTED_PROXIES: '127.0.0.1',
  ENGRAM_MAX_REQUESTS: '8',
  ENGRAM_MAX_BODIES_MB: '80',
  ENGRAM_MAX_STREAMS: '3',
  ENGRAM_MAX_STREAMS_PER_PRINCIPAL: '2',
  ENGRAM_DRAIN_SECONDS: '1',
});

const bearer = ({ token }) => ({ authorization: `Bearer ${token}` });
const get = (path, headers = {}) => fetch(shared.server.url + path, { headers });
const statusOf = async (path, headers = {}) => {
  const response = await get(path, headers);
  await response.arrayBuffer();
  return response.status;
};

let auditor;
beforeEach(async () => {
  auditor = await shared.server.user('Auditor', ['auditor']);
});

async function metric(series) {
  const response = await get('/metrics', bearer(auditor));
  // On a slow machine, polling can use up a token's minute.
  if (response.status === 429) auditor = await shared.server.user('Auditor', ['auditor']);
  const lines = (await response.text()).split('\n');
  return Number(lines.find((line) => line.startsWith(`${series} `))?.slice(series.length));
}

const reaches = (series, value) => eventually(async () => expect(await metric(series)).toBe(value));
const refusalsBy = (limit) => metric(`engram_limit_refusals_total{limit="${limit}"}`);

/** A request that stays in flight until its body is sent. */
function begin(person, path, body, bytes = 100) {
  const sending = request(shared.server.url + path, {
    method: 'POST',
    agent: new Agent({ keepAlive: true }),
    headers: { ...bearer(person), 'content-type': 'application/json', 'content-length': bytes },
  });
  sending.on('error', () => undefined).flushHeaders();
  const response = new Promise<IncomingMessage>((resolve) => sending.on('response', resolve));
  const status = response.then((answer) => answer.resume().statusCode);
  const finish = () => sending.end(JSON.stringify(body).padEnd(bytes)) && status;
  return { response, status, finish, hangUp: () => sending.destroy() };
}

const upload = (person, content, bytes?) => begin(person, '/v1/memories', { content }, bytes);

it('shows metrics of both transports to auditors alone, with no text or id in them', async () => {
  const ada = await shared.server.user('Ada');
  await ada.remember('The zeppelin leaves at noon.');
  const mcp = await connectMcp(ada);
  await mcp.call('recall', { query: 'zeppelin' });
  await codeOf(mcp.call('get_memory', { memory_id: 'zeppelin' }));
  await codeOf(ada.call('get_memory', { memory_id: 'zeppelin' }));

  expect(await statusOf('/metrics')).toBe(401);
  expect(await statusOf('/metrics', bearer(ada))).toBe(403);
  const response = await get(
    '/metrics',
    bearer(await auditor.withNewToken({ read_only: true, roles: ['auditor'] })),
  );
  expect(response.headers.get('content-type')).toMatch(/^text\/plain/);
  const text = await response.text();
  for (const labels of [
    'transport="rest",verb="remember",outcome="ok"',
    'transport="rest",verb="get_memory",outcome="not_found"',
    'transport="mcp",verb="recall",outcome="ok"',
    'transport="mcp",verb="get_memory",outcome="not_found"',
  ])
    expect(text).toContain(`engram_request_duration_seconds_count{${labels}} 1\n`);
  expect(text).toContain('engram_projection_lag_events{stream="ledger"} 0\n');
  expect(text).toContain('engram_writes_waiting{stream="ledger"} 0\n');
  expect(text).toMatch(/^engram_index_memory_bytes [1-9]/m);
  expect(text).toMatch(/^process_resident_memory_bytes [1-9]/m);
  expect(text).not.toMatch(new RegExp(`zeppelin|${ada.id}|${ada.tokenId}`));
});

it('limits the rate of a token, over REST and MCP together, and leaves other tokens alone', async () => {
  const ada = await shared.server.user();
  const { token } = await ada.call('create_token', { name: 'busy' });
  const busy = new Person(shared.server, token);
  for (let sent = 0; sent < RATE; sent++) await busy.call('whoami');

  const { status, headers, body } = await busy.http('POST', '/v1/memories', { content: 'Refused.' });
  expect([status, body.code]).toEqual([429, 'rate_limited']);
  expect(Number(headers.get('retry-after'))).toBeGreaterThan(1);
  expect(await refusalsBy('token_rate')).toBe(1);
  await expect(connectMcp(busy, 'v1')).rejects.toThrow('rate_limited');
  expect(await ada.list()).toEqual([]);

  const mcp = await connectMcp(ada);
  await mcp.call('whoami');
  while (await ada.call('whoami').catch(() => undefined));
  expect((await refusal(mcp.call('whoami'))).detail).toMatch(
    /^Error executing tool whoami: \[rate_limited\] .* Retry in \d+ s\.$/,
  );
});

it('limits failed logins by address, and still admits a valid token from it, even a new one', async () => {
  const from = (address, token) => statusOf('/v1/me', { ...bearer({ token }), 'x-forwarded-for': address });
  for (const token of ['a', 'b', 'c']) expect(await from('192.0.2.1', token)).toBe(401);
  expect(await from('192.0.2.1', 'd')).toBe(429);
  expect(await from('192.0.2.9, 192.0.2.1', 'd')).toBe(429);
  expect(await from('192.0.2.2', 'd')).toBe(401);

  const { token, token_id } = await auditor.call('create_token', { name: 'new' });
  expect(await from('192.0.2.1', token)).toBe(200);
  await auditor.call('revoke_token', { token_id });
  expect(await from('192.0.2.1', token)).toBe(429);
});

it('bounds the requests in flight, for a token and in all', async () => {
  const people = [];
  for (let count = 0; count < 5; count++) people.push(await shared.server.user());
  const [ada, bob, cy, dee, eve] = people;
  const uploads = [upload(ada, 'One.'), upload(ada, 'Two.')];
  await reaches('engram_requests_in_flight', 2);
  expect(await codeOf(ada.call('whoami'))).toBe('rate_limited');
  await bob.call('whoami');

  const others = [bob, bob, cy, cy, dee, dee].map((person) => upload(person, 'Never sent.'));
  await reaches('engram_requests_in_flight', 8);
  expect(await codeOf(eve.call('whoami'))).toBe('unavailable');

  expect(await Promise.all(uploads.map(({ finish }) => finish()))).toEqual([200, 200]);
  await eve.call('whoami');
  for (const { hangUp } of others) hangUp();
  await reaches('engram_requests_in_flight', 0);
});

it("bounds the bytes of a token's bodies, whether or not their length is declared", async () => {
  const ada = await shared.server.user();
  const chunked = async (bytes) => {
    const response = await fetch(`${shared.server.url}/v1/recall`, {
      method: 'POST',
      headers: { ...bearer(ada), 'content-type': 'application/json' },
      body: new Blob(['{"query":"tea"}'.padEnd(bytes)]).stream(),
      duplex: 'half',
    } as RequestInit);
    return [response.status, (await response.json()).code];
  };
  const large = upload(ada, 'Never sent.', 19 * MIB);
  await reaches('engram_request_body_bytes', 19 * MIB);
  expect(await chunked(MIB / 2)).toEqual([200, undefined]);
  expect(await chunked(2 * MIB)).toEqual([429, 'rate_limited']);
  expect((await ada.http('POST', '/v1/recall', '{}'.padEnd(2 * MIB))).status).toBe(429);
  expect(await refusalsBy('token_bodies')).toBe(2);
  expect(await upload(auditor, 'Sent.', 2 * MIB).finish()).toBe(200);

  large.hangUp();
  await reaches('engram_request_body_bytes', 0);
  expect(await chunked(2 * MIB)).toEqual([200, undefined]);
  expect(await chunked(21 * MIB)).toEqual([413, 'too_large']);
});

it('caps open streams and waiting inboxes, for a principal and in all', async () => {
  const [ada, bob] = [await shared.server.user(), await shared.server.user()];
  const leave = new AbortController();
  const open = (person, path) =>
    fetch(shared.server.url + path, { headers: bearer(person), signal: leave.signal });
  const streams = [await open(ada, '/v1/events')];
  open(ada, '/v1/inbox?wait_seconds=200').catch(() => undefined);
  await reaches('engram_open_streams', 2);

  const again = await ada.withNewToken();
  expect(await statusOf('/v1/events', bearer(again))).toBe(429);
  expect(await codeOf((await connectMcp(again)).call('list_inbox', { wait_seconds: 200 }))).toBe(
    'rate_limited',
  );
  expect((await ada.call('list_inbox')).items).toEqual([]);
  streams.push(await open(bob, '/v1/events'));
  expect(streams.map(({ status }) => status)).toEqual([200, 200]);
  expect(await statusOf('/v1/events', bearer(bob))).toBe(503);

  leave.abort();
  await reaches('engram_open_streams', 0);
});

it('frees the places of pipelined requests whose connection goes', async () => {
  const { hostname, port, host } = new URL(shared.server.url);
  const ada = await shared.server.user();
  const socket = connect(Number(port), hostname);
  await once(socket, 'connect');
  socket.write(
    `GET /v1/events HTTP/1.1\r\nHost: ${host}\r\nAuthorization: Bearer ${ada.token}\r\n\r\n`.repeat(2),
  );
  await reaches('engram_open_streams', 2);
  socket.destroy();
  await reaches('engram_open_streams', 0);
});

it('drains: ends streams, finishes what runs, and loses no write and no record of a read', async () => {
  const { server } = shared;
  const ada = await server.user('Ada', ['auditor']);
  const stream = await get('/v1/events', bearer(ada));
  const running = upload(ada, 'Begun before the signal.');
  const reading = begin(ada, '/v1/recall', { query: 'signal' });
  await reaches('engram_requests_in_flight', 2);

  const exited = server.stop();
  await stream.text();
  expect(await Promise.all([running.finish(), reading.finish()])).toEqual([200, 200]);
  expect((await running.response).headers.connection).toBe('close');
  expect(await exited).toBe(0);

  await server.resume({ ENGRAM_DRAIN_SECONDS: '300' });
  expect(await ada.call('audit_reads', { token_id: ada.tokenId })).toMatchObject({
    events: [{ query: 'signal' }],
    gaps: [],
  });
  expect(await ada.list()).toEqual(['Begun before the signal.']);
});

it('then, for the length of its notice, is unready but serves, and closes each connection', async () => {
  const { server } = shared;
  await eventually(async () => expect(await statusOf('/health/ready')).toBe(200));
  void server.stop();
  await eventually(async () =>
    expect((await (await get('/health/ready')).json()).detail).toMatch('draining'),
  );
  await auditor.remember('Written while draining.');
  const answers = [
    await get('/health/live'),
    await get('/v1/memories/mem_none', bearer(auditor)),
    await fetch(`${server.url}/mcp`, {
      method: 'POST',
      headers: {
        ...bearer(auditor),
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
      },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'whoami' } }),
    }),
  ];

  await server.stop('SIGKILL');
  await server.resume({ ENGRAM_RATE_LIMIT: '0', ENGRAM_TRUSTED_PROXIES: '' });
  expect(answers.map(({ status, headers }) => `${status} ${headers.get('connection')}`)).toEqual([
    '200 close',
    '404 close',
    '200 close',
  ]);
  expect(await auditor.list()).toEqual(['Written while draining.']);
});

it('then lifts the rate limit at 0, and ignores X-Forwarded-For from an untrusted peer', async () => {
  for (let sent = 0; sent <= RATE; sent++) await auditor.call('whoami');
  const statuses = [];
  for (const last of [1, 2, 3, 4])
    statuses.push(
      await statusOf('/v1/me', { ...bearer({ token: 'x' }), 'x-forwarded-for': `192.0.2.${last}` }),
    );
  expect(statuses).toEqual([401, 401, 401, 429]);
});

/** Stands between a server and its database. It passes nothing on until it is thawed. */
async function relayTo(databaseUrl) {
  const url = new URL(databaseUrl);
  const { hostname, port } = url;
  let held = [];
  const connections = [];
  const relay = createServer((near) => {
    connections.push(near);
    const far = connect(Number(port || 5432), hostname);
    near.on('data', (bytes) => (held ? held.push(() => far.write(bytes)) : far.write(bytes)));
    far.pipe(near);
    near.on('error', () => undefined).on('close', () => far.destroy());
    far.on('error', () => near.destroy());
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  url.host = `127.0.0.1:${(relay.address() as AddressInfo).port}`;
  const thaw = () => {
    held.forEach((pass) => pass());
    held = undefined;
  };
  const close = () => {
    relay.close();
    for (const connection of connections) connection.destroy();
  };
  return { url: url.href, thaw, freeze: () => (held = []), close };
}

async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

const onPostgres = process.env.ENGRAM_TEST_DATABASE_URL ? it : it.skip;

onPostgres(
  'is live but unready while it starts and while the database hangs, and shows no metrics without it',
  async () => {
    const database = await createTestDatabase();
    const relay = await relayTo(database.url);
    const dataDir = await mkdtemp(join(process.env.ENGRAM_TEST_ROOT, 'server-'));
    const port = await freePort();
    const ask = async (path, headers = {}) => {
      const response = await fetch(`http://127.0.0.1:${port}${path}`, { headers });
      return `${response.status} ${await response.text()}`;
    };
    const starting = spawnServer({
      ENGRAM_DATA_DIR: dataDir,
      ENGRAM_DATABASE_URL: relay.url,
      ENGRAM_PORT: String(port),
    });
    try {
      await eventually(async () => expect(await ask('/health/live')).toMatch(/^200/));
      expect(await ask('/health/ready')).toMatch(/^503 .*starting/);
      relay.thaw();
      await starting;
      const admin = bearer({ token: (await readFile(join(dataDir, 'admin.token'), 'utf8')).trim() });
      await eventually(async () => expect(await ask('/health/ready')).toMatch(/^200/));

      relay.freeze();
      expect(await ask('/health/ready')).toMatch(/^503 .*log cannot be read/);
      expect(await ask('/health/live')).toMatch(/^200/);
      relay.thaw();
      await eventually(async () => expect(await ask('/health/ready')).toMatch(/^200/));
      expect(await ask('/metrics', admin)).toMatch(/^200/);

      relay.close();
      expect(await ask('/metrics', admin)).toMatch(/^503 .*unavailable/);
    } finally {
      await (await starting).stop('SIGKILL');
      relay.close();
      await database.drop();
    }
  },
);
