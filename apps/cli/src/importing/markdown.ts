import type { List, Nodes, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { frontmatterFromMarkdown } from 'mdast-util-frontmatter';
import { frontmatter } from 'micromark-extension-frontmatter';
import { parseDocument } from 'yaml';
import { z } from 'zod';
import { problemOf, time } from './fields.js';
import type { Item } from './items.js';
import { contentOf, textOf, withoutCredentialLines, type Block, type Line, type Note } from './notes.js';

const MATTERS: Parameters<typeof frontmatter>[0] = ['yaml', 'toml'];
const Dates = z.object({ date: time, created: time });

/** A heading such as "CLAUDE.md" says nothing about what is under it. */
const FILE_NAME = /^\S+\.md$/i;

const lineOf = (node: Nodes): number => node.position?.start.line ?? 1;

const numbered = (texts: string[], first: number): Line[] =>
  texts.map((text, at) => ({ number: first + at, text }));

/** A tag or a comment can span lines. A NUL, which the parser never leaves in a text, counts each of those. */
function linesOfHtml(html: string, first: number): Line[] {
  const bare = html.replace(/<!--[^]*?-->|<[^>]*>/g, (tag) => '\0'.repeat(tag.split('\n').length - 1));
  let next = first;
  return bare.split('\n').map((text) => {
    const [number, pieces] = [next, text.split('\0')];
    next += pieces.length;
    return { number, text: pieces.join('') };
  });
}

const isTopic = (heading: Block): boolean => textOf(heading) !== '' && !FILE_NAME.test(textOf(heading));

class Outline {
  constructor(private readonly source: string) {}

  /** Each paragraph, block of code and innermost list item is one note. */
  *notesIn(blocks: RootContent[], outer: Block[]): Generator<Note> {
    let headings: Block[] = [];
    for (let at = 0; at < blocks.length; at++) {
      const [block, next] = [blocks[at], blocks.at(at + 1)];
      const under = [...outer, ...headings.filter(isTopic)];
      const body = this.blockOf(block);
      const text = textOf(body);
      const leadsIn = block.type === 'paragraph' && /[:：][*_]*$/.test(text);
      if (block.type === 'heading') {
        headings = headings.slice(0, block.depth - 1);
        headings[block.depth - 1] = body;
      } else if (block.type === 'list') {
        yield* this.notesInList(block, under);
      } else if (block.type === 'blockquote') {
        yield* this.notesIn(block.children, under);
      } else if (leadsIn && next?.type === 'list') {
        yield* this.notesInList(next, [...under, body]);
        at++;
      } else if (leadsIn && next?.type === 'code') {
        yield { line: lineOf(block), under, leadIn: body, body: this.blockOf(next) };
        at++;
      } else if (/[\p{L}\p{N}]/u.test(text)) {
        yield { line: lineOf(block), under, body };
      }
    }
  }

  private *notesInList(list: List, under: Block[]): Generator<Note> {
    for (const { children } of list.children) {
      const [first, ...rest] = children;
      const isParent = first?.type === 'paragraph' && rest[0]?.type === 'list';
      yield* isParent ? this.notesIn(rest, [...under, this.blockOf(first)]) : this.notesIn(children, under);
    }
  }

  /** As it was written, so that code spans and links survive, but with wrapped lines joined. */
  private blockOf(block: RootContent): Block {
    const first = lineOf(block);
    if (block.type === 'code') {
      const isFenced = /^(?:```|~~~)/.test(this.source.slice(block.position?.start.offset));
      const lines = numbered(block.value.split('\n'), isFenced ? first + 1 : first);
      return { lines, joint: '\n', fence: `\`\`\`${block.lang ?? ''}` };
    }
    if (block.type === 'html') return { lines: linesOfHtml(block.value, first), joint: '\n' };
    if (block.type !== 'paragraph' && block.type !== 'heading') return { lines: [], joint: ' ' };
    const [start, end] = [block.children[0]?.position?.start, block.children.at(-1)?.position?.end];
    const written = this.source.slice(start?.offset ?? 0, end?.offset ?? 0);
    const isTable = /^[\s>]*\|?\s*:?-+:?\s*\|/m.test(written);
    return { lines: numbered(written.split(/[ \t]*\n[ \t>]*/), first), joint: isTable ? '\n' : ' ' };
  }
}

export function* readMarkdown(text: string): Generator<Item, void, void> {
  // Text pasted from a web page has no-break spaces, after which a list mark or a heading's is not one.
  const source = text.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ');
  const { children } = fromMarkdown(source, {
    extensions: [frontmatter(MATTERS)],
    mdastExtensions: [frontmatterFromMarkdown(MATTERS)],
  });
  const matter = children[0]?.type === 'yaml' ? parseDocument(children[0].value) : undefined;
  const dates = Dates.safeParse({ date: matter?.get('date'), created: matter?.get('created') });
  // A bad date rejects the file, since a second run could not add it to notes that went in undated.
  if (!dates.success) return yield { ...problemOf(dates.error), where: 'front matter' };
  const valid_from = dates.data.date ?? dates.data.created;

  // A heading is part of every note under it, and is reported once.
  const reported = new Set<number>();
  for (const note of new Outline(source).notesIn(children, [])) {
    const { rest, dropped } = withoutCredentialLines(note);
    for (const { number } of dropped) {
      if (!reported.has(number)) yield { kind: 'credential', where: `line ${number}`, format: 'markdown' };
      reported.add(number);
    }
    if (!rest) continue;
    const fact = { content: contentOf(rest), valid_from };
    yield { kind: 'fact', fact, where: `line ${note.line}`, format: 'markdown' };
  }
}
