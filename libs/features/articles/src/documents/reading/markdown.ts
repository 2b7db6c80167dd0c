import { attempt } from 'es-toolkit';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { frontmatterFromMarkdown } from 'mdast-util-frontmatter';
import { toString } from 'mdast-util-to-string';
import { frontmatter } from 'micromark-extension-frontmatter';
import { parse } from 'yaml';
import type { ReadDocument } from '../document.js';
import { readText } from './text.js';

/** Only this much is searched for a title, since that is done on the main thread. */
const HEAD_CHARACTERS = 2048;

function titleIn(frontMatter: string): string | undefined {
  const [, fields] = attempt(
    () => parse(frontMatter, { schema: 'failsafe', logLevel: 'error' }) as { title?: unknown } | null,
  );
  return typeof fields?.title === 'string' ? fields.title : undefined;
}

export function readMarkdown(bytes: Uint8Array): ReadDocument {
  const { content } = readText(bytes);
  const { children } = fromMarkdown(content.slice(0, HEAD_CHARACTERS), {
    extensions: [frontmatter()],
    mdastExtensions: [frontmatterFromMarkdown()],
  });
  const declared = children[0]?.type === 'yaml' ? titleIn(children[0].value) : undefined;
  const heading = children.find((node) => node.type === 'heading');
  return { content, title: declared || (heading?.depth === 1 ? toString(heading) : undefined) };
}
