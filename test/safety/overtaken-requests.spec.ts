import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { begin, open, saying } from '../chat/model.js';
import { startChatEndpoint } from '../support/chat-endpoint.js';
import { startEmbeddingEndpoint } from '../support/embedding-endpoint.js';
import { eventually } from '../support/eventually.js';
import { connectMcp } from '../support/mcp.js';
import { TestServer } from '../support/server.js';
import { outcome, people, share, switchSharing } from '../teams/team.js';

const LATER = 'The vault opens at midnight.';

let server, embedder, model, reply;
beforeAll(async () => {
  embedder = await startEmbeddingEndpoint();
  model = await startChatEndpoint(() => reply);
  server = await TestServer.start({
    ENGRAM_EMBEDDINGS: embedder.url,
    ENGRAM_EMBEDDINGS_MODEL: 'words',
    ENGRAM_LLM_URL: model.url,
    ENGRAM_LLM_MODEL: 'parrot',
    ENGRAM_CONTRADICTIONS: 'off',
  });
  await switchSharing(server, true);
  await eventually(async () => expect((await server.admin.call('get_status')).embeddings).toBe('ready'));
});
afterAll(async () => {
  await server?.dispose();
  embedder.close();
  model.close();
});

const revoke = (owner, client) => owner.call('revoke_token', { token_id: client.tokenId });

describe.each([
  ['REST', '/v1/recall', { query: 'vault' }],
  [
    'MCP',
    '/mcp',
    {
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name: 'recall', arguments: { query: 'vault' } },
    },
  ],
])('a recall over %s whose body is held back', (_, path, message) => {
  async function sendAfter(client, meanwhile) {
    const body = JSON.stringify(message);
    const sent = request(server.url + path, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${client.token}`,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
        'content-length': body.length,
        expect: '100-continue',
      },
    });
    const answered = once(sent, 'response');
    sent.flushHeaders();
    await once(sent, 'continue');
    // Tokens are checked in the order of arrival, so the held request has been let in once this one is answered.
    await client.call('whoami');
    await meanwhile();
    sent.end(body);
    const [response] = await answered;
    return { status: response.statusCode, body: await text(response) };
  }

  it('is refused if its token was revoked meanwhile', async () => {
    const owner = await server.user();
    const client = await owner.withNewToken();
    const { status, body } = await sendAfter(client, async () => {
      await revoke(owner, client);
      await owner.remember(LATER, { valid_from: '2020-01-01' });
    });
    expect(body).not.toContain(LATER);
    expect(status).toBe(401);
  });

  it('is otherwise answered as of when the body came', async () => {
    const owner = await server.user();
    const { status, body } = await sendAfter(await owner.withNewToken(), () => owner.remember(LATER));
    expect(body).toContain(LATER);
    expect(status).toBe(200);
  });
});

describe('a recall that waits for the embedding model', () => {
  let asked = 0;
  /** Gives the recall's query, which holds the endpoint up until `meanwhile` is done. */
  function heldUntil(meanwhile) {
    const query = `vault number ${++asked}`;
    embedder.beforeAnswer = async (texts) => {
      if (!texts.includes(query)) return;
      embedder.beforeAnswer = undefined;
      await meanwhile();
    };
    return query;
  }

  it.each(['REST', 'MCP'])('is refused over %s once its token is revoked', async (transport) => {
    const owner = await server.user();
    const client = await owner.withNewToken();
    const caller = transport === 'MCP' ? await connectMcp(client) : client;
    const { memory_id } = await owner.remember('The vault is in the cellar.');
    const query = heldUntil(async () => {
      await revoke(owner, client);
      await owner.call('revise_memory', { memory_id, content: LATER });
    });
    expect(await outcome(caller.call('recall', { query }))).toBe('unauthenticated');
    expect((await owner.call('audit_reads', { token_id: client.tokenId })).events).toEqual([]);
  });

  it('is answered without a grant that ended meanwhile, and is recorded once', async () => {
    const [owner, reader] = await people(server, 'Owner', 'Reader');
    const here = { context_id: 'bank', owner_scope: 'context' };
    await owner.remember('The vault is in the cellar.', here);
    const own = await reader.remember('The vault is painted green.');
    const { grant_id } = await share(owner, reader, { context_id: 'bank' });
    const ask = (meanwhile) => reader.recall(heldUntil(meanwhile), { context_id: 'bank' });

    expect(await ask(() => owner.withNewToken())).toHaveLength(2);
    expect(await ask(() => owner.call('revoke_grant', { grant_id }))).toEqual([own.content]);
    const { events } = await reader.call('audit_reads', { token_id: reader.tokenId });
    expect(events.map(({ memory_ids }) => memory_ids.length)).toEqual([2, 1]);
  });
});

describe('a chat that is under way', () => {
  async function hear(meanwhile) {
    const owner = await server.user();
    const client = await owner.withNewToken();
    const begun = new EventTarget();
    const resumed = once(begun, 'resume');
    reply = async (response) => {
      await begin(response, 'First ');
      await resumed;
      await saying('second')(response);
    };
    let heard = '';
    const listen = async () => {
      for await (const { text } of open(client, 'Hello?', { remember: false })) {
        heard += text ?? '';
        if (text !== 'First ') continue;
        await meanwhile(owner, client);
        begun.dispatchEvent(new Event('resume'));
      }
    };
    return { outcome: await outcome(listen()), heard };
  }

  it('ends when its token does', async () => {
    expect(await hear(revoke)).toEqual({ outcome: 'unauthenticated', heard: 'First ' });
  });

  it('goes on when another token ends', async () => {
    const revokeAnother = async (owner) => revoke(owner, await owner.withNewToken());
    expect(await hear(revokeAnother)).toEqual({ outcome: 'ok', heard: 'First second' });
  });
});
