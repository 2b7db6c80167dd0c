import { bypasses, sourcesUnder, trespasses } from './tables.js';

const sources = sourcesUnder('apps', 'libs');
const found = [...trespasses(sources), ...bypasses(sources)];
if (found.length > 0) {
  console.error(found.join('\n'));
  process.exitCode = 1;
} else
  console.log("No lib's SQL names another lib's table, and nothing new goes round the gate to memories.");
