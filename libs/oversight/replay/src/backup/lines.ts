import type { Readable } from 'node:stream';
import split from 'split2';
import { Fault } from '#kernel';
import type { BackupRecord } from './records.js';

export async function* toLines(records: AsyncIterable<BackupRecord>): AsyncIterable<string> {
  for await (const record of records) yield `${JSON.stringify(record)}\n`;
}

/** Parses a backup's lines. The parser's own error is hidden, because it would quote a line, and lines hold keys. */
export async function* fromLines(bytes: Readable): AsyncIterable<BackupRecord> {
  try {
    yield* bytes.compose<Readable>(split(JSON.parse, { highWaterMark: 2 }));
  } catch {
    throw new Fault('It is damaged or cut short, or is no Engram backup.');
  }
}
