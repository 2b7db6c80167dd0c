import { readFileSync, writeFileSync } from 'node:fs';
import { format } from 'prettier';
import { commandTree } from '../../dist/apps/cli/src/command-tree.js';
import { VERBS } from '../../dist/apps/server/src/features.js';
import { GENERATED, generatedTables } from './tables.js';

for (const [page, tables] of Object.entries(generatedTables(VERBS, commandTree()))) {
  const formatted = await format(tables, { parser: 'markdown' });
  const text = readFileSync(page, 'utf8').replace(GENERATED, () => `\n\n${formatted}\n`);
  writeFileSync(page, text);
}
