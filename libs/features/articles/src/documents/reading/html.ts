import { fromHtml } from 'hast-util-from-html';
import { selectAll } from 'hast-util-select';
import { toMdast } from 'hast-util-to-mdast';
import { toText } from 'hast-util-to-text';
import sniffEncoding from 'html-encoding-sniffer';
import { gfmToMarkdown } from 'mdast-util-gfm';
import { toMarkdown } from 'mdast-util-to-markdown';
import { invalidArgument } from '#kernel';
import type { ReadDocument } from '../document.js';
import { decode } from './text.js';

type Page = ReturnType<typeof fromHtml>;

const NOT_TEXT = 'head, base, noscript, iframe, video, audio, svg, [hidden]:not([hidden=until-found])';
const HIDING_STYLE = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))\s*(?:!|;|$)/i;
const SCRIPTED_OR_EMBEDDED = /^(javascript|vbscript|data):/i;

function keepOnlyText(page: Page): void {
  // Whoever shares a page has not seen its hidden text, and agents would read it. A hidden body waits for a script.
  const hidden = selectAll('body [style]', page).filter(({ properties }) =>
    HIDING_STYLE.test(String(properties.style)),
  );
  for (const element of [...selectAll(NOT_TEXT, page), ...hidden])
    Object.assign(element, { tagName: 'span', children: [] });
  // An image would make whoever displays the article fetch it.
  for (const image of selectAll('img, image, input[type=image]', page))
    Object.assign(image, {
      tagName: 'span',
      children: [{ type: 'text', value: image.properties.alt ?? '' }],
    });
  for (const link of selectAll('a', page)) {
    const address = String(link.properties.href ?? '').replace(/[\s\p{Cc}]/gu, '');
    if (!address || SCRIPTED_OR_EMBEDDED.test(address)) link.tagName = 'span';
  }
}

/** A Markdown cell holds one line, so a table that lays out a page becomes the blocks that are in it. */
function unwrapLayoutTables(page: Page): void {
  for (const table of selectAll('table:has(table, h1, h2, h3, pre, ul, ol)', page)) {
    const parts = selectAll(':scope > * > tr, :scope > * > tr > *', table);
    for (const part of [table, ...parts]) part.tagName = 'div';
  }
}

export function readHtml(bytes: Uint8Array): ReadDocument {
  const page = fromHtml(decode(bytes, sniffEncoding(bytes, { defaultEncoding: 'utf-8' })));
  const title = selectAll('head > title, h1', page)
    .map((element) => toText(element))
    .find((text) => text.trim());
  keepOnlyText(page);
  unwrapLayoutTables(page);
  const content = toMarkdown(toMdast(page, { nodeHandlers: { comment: () => undefined } }), {
    bullet: '-',
    extensions: [gfmToMarkdown({ tablePipeAlign: false })],
  });
  if (content.trim() === '')
    throw invalidArgument(
      'The page holds no text. If scripts fill it in, print it to a PDF and upload that.',
    );
  return { content, title };
}
