import type { FastifyInstance } from 'fastify';
import { invalidArgument } from '#kernel';

export const MAX_REQUEST_BYTES = 20 * 1024 * 1024;

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Replaces Fastify's parser, which would repair invalid UTF-8 in silence and refuses an empty body. */
export function acceptOnlyJson(fastify: FastifyInstance): void {
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('application/json', { parseAs: 'buffer' }, (_request, body: Buffer, done) => {
    let parsed: unknown;
    try {
      parsed = body.length === 0 ? undefined : JSON.parse(utf8.decode(body));
    } catch {
      return done(
        invalidArgument('The body is not valid JSON in UTF-8. Check its quoting and its encoding.'),
      );
    }
    done(null, parsed);
  });
}
