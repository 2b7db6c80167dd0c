import { Command } from 'commander';
import { readSets } from '../quality/data-set.js';
import { score } from '../quality/metric.js';
import { askBm25, askEngram, loadSet } from '../quality/systems.js';
import { commaList } from '../support/options.js';
import { figure, progress } from '../support/report.js';
import { withServer } from '../support/server.js';
import { openWorkspace } from '../support/workspace.js';

export const command = new Command('quality')
  .description('Recall@5 on labelled sets, beside BM25')
  .argument('<folder...>', 'folders with memories.jsonl and questions.jsonl, or parents of such folders')
  .option('--categories', 'add a table per set, by category of question')
  .option('--embeddings <setting>', 'the value of ENGRAM_EMBEDDINGS, such as off')
  .option('--without <parts>', 'parts of recall to switch off throughout, such as walk,dates', commaList)
  .option('--ablate <parts>', 'also measure with each of these parts switched off in turn', commaList);

async function scoreEach(system, sets, askerOf) {
  const scores = [];
  for (const set of sets) {
    scores.push({ set: set.name, ...(await score(set, await askerOf(set))) });
    progress(`${system}, ${set.name}: ${figure(scores.at(-1).recall_at_5, 1)}`);
  }
  return { system, scores };
}

function tablesOf(results, withCategories) {
  const table = (title, columns, cell) => ({
    title,
    rows: [
      ['', ...columns.map(({ label }) => label)],
      ...results.map(({ system, scores }) => [
        system,
        ...columns.map((column) => cell(scores[column.at], column)),
      ]),
    ],
  });
  const sets = results[0].scores.map((scores, at) => ({ ...scores, at, label: scores.set }));
  const withUnanswerable = sets.filter(({ unanswerable }) => unanswerable.asked);
  const byCategory = ({ at, label, categories }) =>
    table(
      `Recall@5 (%) by category: ${label}`,
      Object.keys(categories).map((category) => ({ at, label: category })),
      (scores, column) => figure(scores.categories[column.label], 1),
    );
  return [
    table('Recall@5 (%)', sets, (scores) => figure(scores.recall_at_5, 1)),
    table(
      'Unanswerable prompts that return nothing',
      withUnanswerable,
      ({ unanswerable }) => `${unanswerable.silent} of ${unanswerable.asked}`,
    ),
    ...(withCategories ? sets.map(byCategory) : []),
  ].filter(({ rows }) => rows[0].length > 1);
}

export async function run(folders, { categories, embeddings, without, ablate = [], keep }) {
  const sets = folders.flatMap(readSets);
  const workspace = openWorkspace(keep);
  const always = without ?? commaList(process.env.ENGRAM_RECALL_WITHOUT ?? '');
  const results = [await scoreEach('BM25', sets, askBm25)];

  for (const parts of [always, ...ablate.map((part) => [...always, part])]) {
    const settings = { ENGRAM_EMBEDDINGS: embeddings, ENGRAM_RECALL_WITHOUT: parts.join(',') };
    await withServer(workspace.dataDir, settings, async (server) => {
      const status = await server.settle(server.admin);
      for (const set of sets) await loadSet(server, workspace, set);
      const system = [
        status.embeddings === 'off' ? 'Engram, embeddings off' : 'Engram',
        ...parts.map((part) => `without ${part}`),
      ].join(', ');
      results.push(await scoreEach(system, sets, (set) => askEngram(server, workspace, set)));
    });
  }

  return {
    results,
    tables: tablesOf(results, categories),
    notes: [
      `Questions: ${sets.map(({ name, questions }) => `${name} ${questions.length}`).join(', ')}.`,
      'BM25: k1 1.2, b 0.75, Porter stems, English stop words and question words removed, one index per space.',
    ],
  };
}
