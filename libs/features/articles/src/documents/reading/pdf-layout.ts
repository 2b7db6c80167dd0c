import { maxBy, sumBy } from 'es-toolkit';
import { toMarkdown } from 'mdast-util-to-markdown';

/** A piece of text as a page places it. `y` and `size` are in points. */
export interface Run {
  text: string;
  y: number;
  size: number;
  endsLine: boolean;
}

export interface Paragraph {
  text: string;
  size: number;
}

/** In font sizes: lines further apart than this belong to different paragraphs. */
const PARAGRAPH_GAP = 1.7;
const HEADING_SCALE = 1.15;
const HEADING_CHARACTERS = 200;
const BROKEN_WORD = /(?<!\p{L})(\p{L}+)-\n(\p{L}+)/gu;

function linesOf(runs: Run[]): Omit<Run, 'endsLine'>[] {
  const lines: Run[][] = [[]];
  for (const run of runs) {
    lines[lines.length - 1].push(run);
    if (run.endsLine) lines.push([]);
  }
  return lines.flatMap((line) => {
    const longest = maxBy(line, ({ text }) => text.trim().length);
    const text = line.map((run) => run.text).join('');
    return longest && text.trim() ? { text: text.trim(), y: longest.y, size: Math.round(longest.size) } : [];
  });
}

export function paragraphsOf(page: Run[]): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  const lines = linesOf(page);
  for (const [at, { text, y, size }] of lines.entries()) {
    const above = lines[at - 1];
    if (above?.size === size && Math.abs(above.y - y) <= PARAGRAPH_GAP * size)
      paragraphs[paragraphs.length - 1].text += `\n${text}`;
    else paragraphs.push({ text, size });
  }
  return paragraphs;
}

/** Mends "imple-" and "mentation" on two lines. The word has to occur whole elsewhere, so "well-known" keeps its hyphen. */
export function withWholeWords(paragraphs: Paragraph[]): Paragraph[] {
  const words = new Set(paragraphs.flatMap(({ text }) => text.toLowerCase().match(/\p{L}+/gu) ?? []));
  const mend = (broken: string, head: string, tail: string): string =>
    words.has((head + tail).toLowerCase()) ? head + tail : broken;
  return paragraphs.map(({ text, size }) => ({ text: text.replace(BROKEN_WORD, mend), size }));
}

/** Short paragraphs in larger type than most of the text become headings. */
export function markdownOf(paragraphs: Paragraph[]): string {
  const sizes = [...new Set(paragraphs.map(({ size }) => size))];
  const usual = maxBy(sizes, (size) =>
    sumBy(paragraphs, (each) => (each.size === size ? each.text.length : 0)),
  );
  return toMarkdown({
    type: 'root',
    children: paragraphs.map(({ text, size }) =>
      usual && size >= HEADING_SCALE * usual && text.length <= HEADING_CHARACTERS
        ? { type: 'heading', depth: 2, children: [{ type: 'text', value: text.replaceAll('\n', ' ') }] }
        : { type: 'paragraph', children: [{ type: 'text', value: text }] },
    ),
  });
}
