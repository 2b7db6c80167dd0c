import { isUtf8 } from 'node:buffer';
import { Failure } from './failure.js';

// This only stops an endless pipe. The server holds the real limit, and names it.
const MAX_TEXT_BYTES = 1024 * 1024;

export async function readBytes(
  source: AsyncIterable<Buffer>,
  maxBytes: number,
  refusal: string,
): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let sizeBytes = 0;
  for await (const chunk of source) {
    sizeBytes += chunk.length;
    if (sizeBytes > maxBytes) throw new Failure(refusal);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The text on stdin, less the one line ending that `echo` and editors add. */
export async function readStdin(maxBytes: number): Promise<string> {
  const bytes = await readBytes(
    process.stdin,
    maxBytes,
    'The input is far too large. Send it in smaller pieces.',
  );
  if (!isUtf8(bytes))
    throw new Failure('The input is not UTF-8 text. Convert it first, with iconv for example.');
  return bytes.toString().replace(/\r?\n$/, '');
}

/** The words of a command, or stdin if they are "-" or left out. `ifNone` is said where nothing is piped in. */
export async function textFrom(words: string[], ifNone?: string): Promise<string> {
  if (words.length === 0 && process.stdin.isTTY) throw new Failure(ifNone);
  const text = words.join(' ');
  return words.length === 0 || text === '-' ? readStdin(MAX_TEXT_BYTES) : text;
}
