import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { attempt } from 'es-toolkit';
import { invalidArgument } from '#kernel';
import type { ReadDocument } from '../document.js';

/** Node's own decoder takes windows-1252 for Latin-1 in some versions, which loses quotation marks and €. */
export function decode(bytes: Uint8Array, encoding: string): string {
  const [, text] = attempt(() => new TextDecoder(encoding, { fatal: true }).decode(bytes));
  if (text?.startsWith('%PDF-'))
    throw invalidArgument('The file is a PDF. Give it a name that ends in .pdf.');
  if (text === null || text.includes('\0'))
    throw invalidArgument(
      `The file is binary, or is not ${encoding.toUpperCase()} text. Save it as UTF-8, or correct the ending of its name.`,
    );
  return text.replace(/\r\n?/g, '\n');
}

export const readText = (bytes: Uint8Array): ReadDocument => ({
  content: decode(bytes, getBOMEncoding(bytes) ?? 'utf-8'),
});
