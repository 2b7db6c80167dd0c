import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { commandTree } from '../../apps/cli/src/command-tree.js';
import { VERBS } from '../../apps/server/src/features.js';
import { GENERATED, generatedTables } from './tables.js';

const root = new URL('../../', import.meta.url);
const pages = readdirSync(new URL('docs', root))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const textOf = (page: string | URL) => readFileSync(new URL(page, root), 'utf8');

const anchorsOf = (page: URL) =>
  [...textOf(page).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

/** Prettier pads the cells of a table to one width. */
const withoutPadding = (tables: string) => tables.trim().replace(/ +/g, ' ').replace(/-{3,}/g, '---');

it('lists every page in the README', () => {
  expect(pages.filter((page) => !textOf('README.md').includes(`](${page})`))).toEqual([]);
});

it.each(Object.entries(generatedTables(VERBS, commandTree())))(
  'has current tables in %s (if not, run "npm run docs")',
  (page, tables) => {
    expect(withoutPadding(GENERATED.exec(textOf(page))![0])).toBe(withoutPadding(tables));
  },
);

it.each(['README.md', ...pages])('has no broken link in %s', (page) => {
  const links = [...textOf(page).matchAll(/\]\((?!\w+:)([^)]+)\)/g)].map(
    ([, link]) => new URL(link, new URL(page, root)),
  );
  const broken = links.filter(
    (url) => !existsSync(url) || (url.hash && !anchorsOf(url).includes(url.hash.slice(1))),
  );
  expect(broken.map(String)).toEqual([]);
});
