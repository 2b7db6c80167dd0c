import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';

const agent = new Agent({ keepAlive: true });

/** As much of `fetch` as the client uses. The real one spends more on its web streams than the model does on everything. */
export async function leanFetch(url, { method, headers, body } = {}) {
  const response = await new Promise((resolve, reject) =>
    request(url, { method, headers, agent }, resolve).on('error', reject).end(body),
  );
  const answer = await text(response);
  return {
    ok: response.statusCode < 300,
    status: response.statusCode,
    headers: { get: (name) => response.headers[name]?.toString() ?? null },
    text: async () => answer,
    json: async () => JSON.parse(answer),
  };
}
