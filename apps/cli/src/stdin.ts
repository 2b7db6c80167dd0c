import { isUtf8 } from 'node:buffer';
import { Failure } from './failure.js';

/** The text on stdin, less the one line ending that `echo` and editors add. */
export async function readStdin(maxBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let sizeBytes = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    sizeBytes += chunk.length;
    if (sizeBytes > maxBytes) throw new Failure('The input is far too large. Send it in smaller pieces.');
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  if (!isUtf8(bytes))
    throw new Failure('The input is not UTF-8 text. Convert it first, with iconv for example.');
  return bytes.toString().replace(/\r?\n$/, '');
}
