import {
  findNodeAtLocation,
  parse,
  parseTree,
  stripComments,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { lineStart, nested, splice, Unparsable, withFinalEol, type Format, type Path } from './format.js';

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };

const endOf = (node: Node): number => node.offset + node.length;

const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? '';

const indentUnit = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';

const render = (text: string, value: unknown, newLine: string): string =>
  JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', newLine);

/** Adds an entry by editing the text. The library's `modify` would reformat its neighbour and misplace a comment. */
function append(text: string, parent: Node, [key, ...rest]: Path, value: unknown, eol: string): string {
  const outer = eol + indentAt(text, parent.offset);
  const inner = outer + indentUnit(text);
  const label = typeof key === 'string' ? `${JSON.stringify(key)}: ` : '';
  const closing = endOf(parent) - 1;
  const at = text.slice(0, closing).trimEnd().length;
  const tail = text.slice(at, closing).includes('\n') ? '' : outer;
  const added = splice(text, at, at, inner + label + render(text, nested(rest, value), inner) + tail);
  const last = parent.children?.at(-1);
  if (!last || stripComments(text.slice(endOf(last), closing)).includes(',')) return added;
  return splice(added, endOf(last), endOf(last), ',');
}

export const json: Format = {
  name: 'JSON',

  parse(text) {
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, LENIENT);
    if (errors.length > 0) throw new Unparsable(text.slice(0, errors[0].offset).split('\n').length);
    return value;
  },

  set(text, path, value, eol) {
    const root = parseTree(text, [], LENIENT);
    if (!root) return withFinalEol(text, eol) + render(text, nested(path, value), eol) + eol;
    for (let depth = path.length; ; depth--) {
      const node = findNodeAtLocation(root, path.slice(0, depth));
      if (!node) continue;
      const rest = path.slice(depth);
      if (rest.length > 0 && node.type !== 'null') return append(text, node, rest, value, eol);
      const rendered = render(text, nested(rest, value), eol + indentAt(text, node.offset));
      return splice(text, node.offset, endOf(node), rendered);
    }
  },
};
