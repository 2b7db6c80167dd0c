import { basename, dirname } from 'node:path';
import { Command } from 'commander';
import { holdsCredential } from '#credentials';
import { readLines } from '../quality/data-set.js';

export const command = new Command('credentials')
  .description('how many texts the credential detector flags, and how long it takes')
  .argument('<files...>', 'JSON Lines, each with a content');

const TIMED_TEXTS = 20_000;

function measure(file) {
  const texts = readLines(file).map(({ content }) => content);
  const flagged = texts.filter(holdsCredential).length;
  const before = process.cpuUsage();
  for (let at = 0; at < TIMED_TEXTS; at++) holdsCredential(texts[at % texts.length]);
  return {
    set: basename(dirname(file)),
    texts: texts.length,
    flagged,
    mean_characters: Math.round(texts.join('').length / texts.length),
    microseconds: Math.round(process.cpuUsage(before).user / TIMED_TEXTS),
  };
}

export function run(files) {
  const results = files.map(measure);
  const head = ['', 'texts', 'flagged', 'mean characters', 'µs of CPU a text'];
  return {
    results,
    tables: [{ title: 'Credentials', rows: [head, ...results.map(Object.values)] }],
    notes: [],
  };
}
