import type { IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { repositoryHeader, type AnswerOf, type ArgsOf } from '#client';
import type { Connection } from '../connection.js';
import { Failure, systemCode } from '../failure.js';

const PATHS = { recall: '/v1/recall', infer_recap: '/v1/recaps/infer' } as const;

/** Stands in for the typed client, whose `fetch` takes longer to load than a recall takes, and which retries. */
export async function post<Name extends keyof typeof PATHS>(
  { url, token, repository }: Connection & { repository?: string },
  name: Name,
  args: ArgsOf<Name>,
  timeoutMs: number,
): Promise<AnswerOf<Name>> {
  const { request } = await (url.startsWith('https:') ? import('node:https') : import('node:http'));
  // The repository goes in a header, as the bridge sends it, so that an agent's default project wins over it.
  const headers = {
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
    ...repositoryHeader(repository),
  };
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(url + PATHS[name], { method: 'POST', headers, signal }, resolve)
        .on('error', reject)
        .end(JSON.stringify(args));
    });
    const answer = await json(response);
    if ((response.statusCode ?? 500) < 300) return answer as AnswerOf<Name>;
    const { code, detail } = answer as { code?: string; detail?: string };
    throw new Failure(`[${code}] ${detail}`);
  } catch (error) {
    if (error instanceof Failure) throw error;
    const cause = signal.aborted ? `within ${timeoutMs} ms` : `(${systemCode(error) ?? 'not JSON'})`;
    throw new Failure(`No answer came from ${url} ${cause}. Run "engram doctor".`);
  }
}
