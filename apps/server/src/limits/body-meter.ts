import type { IncomingHttpHeaders } from 'node:http';
import { Transform, type Readable } from 'node:stream';
import { MAX_REQUEST_BYTES } from '../http/json-body.js';

/** A body is charged in steps of this size, so that tiny chunks do not each take an entry in the quota. */
const STEP_BYTES = 16 * 1024;

/** Charges for a body before it is read, or as it arrives when its length is not declared. `charge` refuses by throwing. */
export function metered(
  body: Readable,
  headers: IncomingHttpHeaders,
  charge: (bytes: number) => void,
): Readable {
  if (!headers['transfer-encoding']) {
    const bytes = Number(headers['content-length'] ?? 0);
    // A longer one is refused as too large, unread.
    if (bytes > 0 && bytes <= MAX_REQUEST_BYTES) charge(bytes);
    return body;
  }
  let received = 0;
  let charged = 0;
  const meter = new Transform({
    transform(chunk: Buffer, _encoding, done) {
      received += chunk.length;
      try {
        for (; charged < Math.min(received, MAX_REQUEST_BYTES); charged += STEP_BYTES) charge(STEP_BYTES);
      } catch (error) {
        return done(error as Error);
      }
      done(null, chunk);
    },
  });
  // The rest is discarded, so that a client that is still sending gets to read the refusal.
  return body.pipe(meter).on('error', () => body.unpipe(meter).resume());
}
