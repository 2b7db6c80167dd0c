import { withoutCredentialsAcross } from '#credentials';

export interface Line {
  number: number;
  text: string;
}

/** A heading, a paragraph or a block of code. */
export interface Block {
  lines: Line[];
  /** A space joins wrapped lines. */
  joint: ' ' | '\n';
  /** What opens a block of code. */
  fence?: string;
}

export interface Note {
  line: number;
  /** The headings and list items above it, without which it may mean nothing. */
  under: Block[];
  leadIn?: Block;
  body: Block;
}

export function textOf({ lines, joint, fence }: Block): string {
  const text = lines.map((line) => line.text).join(joint);
  return fence ? text && `${fence}\n${text}\n\`\`\`` : text.trim();
}

export function contentOf({ under, leadIn, body }: Note): string {
  const text = [leadIn && textOf(leadIn), textOf(body)].filter(Boolean).join('\n');
  const topic = under.map((part) => textOf(part).replace(/[:：]([*_]*)$/, '$1')).join(' > ');
  return topic ? `${topic}:${text.startsWith('```') ? '\n' : ' '}${text}` : text;
}

/** The note is read whole, since a label can stand on another line, both as it was written and with its lines joined. */
function linesWithCredentials({ under, leadIn, body }: Note): Line[] {
  const blocks = [...under, ...(leadIn ? [leadIn] : []), body];
  const lines = blocks.flatMap((block) => block.lines);
  const found = [true, false].flatMap((isJoined) => {
    const parts = blocks.flatMap((block, nth) =>
      block.lines.flatMap(({ text }, at) => {
        if (at > 0) return [isJoined ? block.joint : '\n', text];
        const opening = block.fence ? `\n${block.fence}\n` : ' ';
        const needsColon = nth > 0 && !/[:：][*_]*$/.test(textOf(blocks[nth - 1]));
        return [needsColon ? `:${opening}` : opening, text];
      }),
    );
    const clean = withoutCredentialsAcross(parts);
    return lines.filter((_, at) => clean[2 * at + 1] !== parts[2 * at + 1]);
  });
  const holding = new Set(found);
  return lines.filter((line) => holding.has(line));
}

/** Takes out the lines that hold a credential. `rest` is undefined if they were all that the note said. */
export function withoutCredentialLines(note: Note): { rest?: Note; dropped: Line[] } {
  const dropped = linesWithCredentials(note);
  if (dropped.length === 0) return { rest: note, dropped };
  const gone = new Set(dropped);
  const cut = (block: Block): Block => ({ ...block, lines: block.lines.filter((line) => !gone.has(line)) });
  const body = cut(note.body);
  if (!body.lines.some(({ text }) => /[\p{L}\p{N}]/u.test(text))) return { dropped };
  const under = note.under.map(cut).filter(({ lines }) => lines.length > 0);
  return { rest: { line: note.line, under, leadIn: note.leadIn && cut(note.leadIn), body }, dropped };
}
