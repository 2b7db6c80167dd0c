import { posix, win32 } from 'node:path';
import { Refusal } from '#kernel';

export type Format = 'markdown' | 'text' | 'html' | 'pdf';

export interface ReadDocument {
  /** Markdown. */
  content: string;
  /** What the document calls itself. */
  title?: string;
  /** What of it could not be read. */
  notice?: string;
}

const FORMATS = new Map<string, Format>([
  ['.md', 'markdown'],
  ['.markdown', 'markdown'],
  ['.txt', 'text'],
  ['.text', 'text'],
  ['', 'text'],
  ['.html', 'html'],
  ['.htm', 'html'],
  ['.pdf', 'pdf'],
]);

const TITLE_CHARACTERS = 200;

/**
 * The file's name alone, so that the uploader's folders are not stored. The rules of Windows know both kinds of slash.
 */
export const withoutFolders = (path: string): string => win32.basename(path).trim();

export function formatOf(filename: string): Format {
  const format = FORMATS.get(posix.extname(filename).toLowerCase());
  if (format) return format;
  throw new Refusal(
    'unsupported_media_type',
    'Engram does not read this type of file. Save it as Markdown (.md), text (.txt), HTML (.html) or PDF (.pdf).',
  );
}

const oneLine = (text: string): string =>
  [
    ...text
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim()
      .slice(0, 2 * TITLE_CHARACTERS),
  ]
    .slice(0, TITLE_CHARACTERS)
    .join('')
    .toWellFormed();

export const titleOf = ({ title = '' }: ReadDocument, filename: string): string =>
  oneLine(title) || oneLine(posix.parse(filename).name) || 'Untitled';
