import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';

const CREATES = /\bCREATE (?:TABLE|VIEW) (?:IF NOT EXISTS )?(\w+)/g;
const IS_SQL = /\b(?:SELECT|FROM|JOIN|UPDATE|INSERT|DELETE)\b/;
/** A table follows a keyword, or a comma anywhere after a FROM. A column of the same name is better renamed. */
const NAMES =
  /(?<=(?:\b(?:FROM|JOIN|UPDATE|INTO|USING|TRUNCATE)\s+|\bFROM\b[^]*,\s*)(?:engram\w*\.)?"?)\b\w+/g;

/** What reads a memory's text with no caller to judge it by. Each of these is background work, or takes no text. */
const MAY_SKIP_THE_GATE = [
  'libs/core/memory/src/',
  'libs/core/sharing/src/project-changes/queries.ts',
  'libs/features/articles/src/imprinting/',
  'libs/features/articles/src/saver.ts',
  'libs/features/chat/src/wishes/candidates.ts',
  'libs/features/contradictions/src/checking/',
  'libs/features/conversations/src/consolidating/batch.ts',
  'libs/features/recall/src/point-in-time.ts',
];

const libOf = (path) => path.slice(0, path.indexOf('/src/'));

/** Each string and template in a file, with its line, and each name of a table that it gives to a helper or a row. */
function stringsIn(path, source) {
  const file = ts.createSourceFile(path, source, ts.ScriptTarget.Latest, true);
  const found = [];
  const visit = (node) => {
    if (ts.isStringLiteralLike(node) || ts.isTemplateExpression(node)) {
      const callee = ts.isCallExpression(node.parent) ? node.parent.expression.getText() : '';
      const text = ['insertRows', 'Entity'].includes(callee) ? `FROM ${node.text}` : node.getText();
      found.push({ text, line: file.getLineAndCharacterOfPosition(node.getStart()).line + 1 });
    }
    ts.forEachChild(node, visit);
  };
  visit(file);
  return found;
}

/** Where one lib's SQL names a table that another lib creates. `sources` are texts by path. */
export function trespasses(sources) {
  const strings = Object.entries(sources).flatMap(([path, source]) =>
    stringsIn(path, source).map((each) => ({ ...each, path })),
  );
  const owners = new Map(
    strings.flatMap(({ text, path }) => [...text.matchAll(CREATES)].map(([, table]) => [table, libOf(path)])),
  );
  const found = strings
    .filter(({ text }) => IS_SQL.test(text))
    .flatMap(({ text, path, line }) =>
      [...text.matchAll(NAMES)]
        .map(([table]) => table)
        .filter((table) => (owners.get(table) ?? libOf(path)) !== libOf(path))
        .map(
          (table) =>
            `${path}:${line} names ${table}, which belongs to ${owners.get(table)}. Use or add a reader or a fragment there.`,
        ),
    );
  return [...new Set(found)];
}

export const bypasses = (sources) =>
  Object.keys(sources)
    .filter((path) => path.startsWith('libs/') && /\bmemoriesOf\b/.test(sources[path]))
    .filter((path) => !MAY_SKIP_THE_GATE.some((allowed) => path.startsWith(allowed)))
    .map((path) => `${path} uses memoriesOf, which judges no access. Use ownMemories or visibleMemories.`);

export function sourcesUnder(...folders) {
  const paths = folders
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((path) => join(folder, path)))
    .filter((path) => /\/src\/.*(?<!\.spec)\.ts$/.test(path));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(path, 'utf8')]));
}
