import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { connect } from '../connection.js';
import { Failure, systemCode } from '../failure.js';
import type { ClientOptions } from '../options.js';
import { note, present, print } from '../output.js';
import { situationFrom, type SituationOptions } from '../situation.js';
import { readBytes } from '../stdin.js';

interface SaveOptions extends ClientOptions, Omit<SituationOptions, 'task'> {
  title?: string;
  revises?: string;
  filename?: string;
}

// The server's limit. Much past it, the request is cut off before that limit can be named.
const FILE_MIB = 14;

const UNREADABLE: Record<string, string> = {
  ENOENT: 'there is no such file. Check the path',
  EISDIR: 'it is a folder. Name one file',
  EACCES: 'you may not read it. Check its permissions',
};

async function bytesOf(file: string): Promise<Buffer> {
  if (file === '-' && process.stdin.isTTY) throw new Failure('Name a file, or pipe the document in.');
  try {
    return await readBytes(
      file === '-' ? process.stdin : createReadStream(file),
      FILE_MIB * 1024 * 1024,
      `The file is over the limit of ${FILE_MIB} MiB. Split it into smaller files.`,
    );
  } catch (error) {
    const code = systemCode(error);
    throw code ? new Failure(`Cannot read ${file}: ${UNREADABLE[code] ?? code}.`) : error;
  }
}

export async function save(file: string, options: SaveOptions): Promise<void> {
  const bytes = await bytesOf(file);
  if (bytes.length === 0) throw new Failure('The file is empty. Check that it is the right one.');
  const client = await connect(options);
  const { revises, filename = file === '-' ? 'Untitled.md' : basename(file) } = options;
  const title =
    options.title ?? (revises && (await client.call('get_article', { article_id: revises })).title);
  const saved = await client.call('upload_document', {
    filename,
    data: bytes.toString('base64'),
    title,
    revises,
    ...(await situationFrom(options)),
  });
  await present(options, saved, () => {
    note(`${saved.duplicate ? 'Already saved' : 'Saved'} "${saved.title}" as version ${saved.version}.`);
    if (saved.notice) note(saved.notice);
    print(saved.article_id);
  });
}
