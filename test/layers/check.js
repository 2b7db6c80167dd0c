import { sourcesUnder, trespasses } from './tables.js';

const found = trespasses(sourcesUnder('apps', 'libs'));
if (found.length > 0) {
  console.error(
    `${found.join('\n')}\n\nUse a reader or a fragment that the table's owner exports, or add one there.`,
  );
  process.exitCode = 1;
} else console.log("No lib's SQL names another lib's table.");
