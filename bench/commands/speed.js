import { Command, Option } from 'commander';
import { uniq } from 'es-toolkit';
import { installPeers } from '../peers/install.js';
import { measureMem0, MEM0_METHOD } from '../peers/mem0.js';
import { measureServerMemory, SERVER_MEMORY_METHOD } from '../peers/server-memory.js';
import { notes, questions } from '../speed/corpus.js';
import { measureEngram } from '../speed/engram.js';
import { embed, grow, repeatVectors, WITH_VECTORS, WITHOUT_VECTORS } from '../speed/folders.js';
import { ratiosOf, tablesOf } from '../speed/tables.js';
import { commaList, count } from '../support/options.js';
import { progress } from '../support/report.js';
import { openWorkspace } from '../support/workspace.js';

const RECALLS = 330;
const WRITES = 110;

const ascending = (text) => uniq(commaList(text).map(count)).sort((a, b) => a - b);

export const command = new Command('speed')
  .description('Latency, load rate and memory on synthetic notes, beside other memory servers')
  .addOption(
    new Option('--sizes <counts>', 'numbers of memories')
      .argParser(ascending)
      .default([1000, 10_000, 100_000]),
  )
  .option('--no-vectors', 'skip all that needs the embedding model, mem0ai included')
  .option('--embed-up-to <count>', 'at larger sizes, repeat the vectors of the size before', count)
  .option('--no-peers', 'measure Engram alone');

async function measure(workspace, size, { vectors, peers, embedUpTo }) {
  const workload = { size, questions: questions(size, 1 + RECALLS), writes: notes(size, size + WRITES) };
  const { tokens, load, kept } = await grow(workspace, size);
  const result = { size, load: { ...load, kept } };
  const step = async (name, work) => {
    progress(`${size}: measuring ${name}`);
    result[name] = await work();
    progress(`  ${JSON.stringify(result[name])}`);
  };

  if (vectors && size > embedUpTo) await repeatVectors(workspace, size);
  if (vectors) result.embedding = await embed(workspace, size, tokens);
  await step('without_vectors', () => measureEngram(workspace, tokens, WITHOUT_VECTORS, workload));
  if (vectors) await step('with_vectors', () => measureEngram(workspace, tokens, WITH_VECTORS, workload));
  if (peers) await step('server_memory', () => measureServerMemory(workspace.scratch(), workload));
  if (peers && vectors) await step('mem0', () => measureMem0(workspace.scratch(), workload));
  return result;
}

export async function run({ sizes, vectors, peers, embedUpTo, keep }) {
  if (peers) installPeers();
  const workspace = openWorkspace(keep);
  const results = [];
  for (const size of sizes) {
    const result = await measure(workspace, size, { vectors, peers, embedUpTo });
    results.push({ ...result, ratios: ratiosOf(result, results.at(-1)) });
  }

  const kept = results.filter(({ load }) => load.kept).map(({ size }) => size);
  return {
    results,
    tables: tablesOf(results),
    notes: [
      `Engram: over REST with default arguments, ${RECALLS} different questions and ${WRITES} new notes. With ` +
        "vectors, recall includes embedding the query. Every system's calls go one at a time, and the first " +
        'tenth is not counted.',
      'The load rate is over the notes added since the size before, in batches of 1,000.',
      kept.length &&
        `At ${kept.join(', ')} the figures for loading are from the run that made the kept folder.`,
      vectors &&
        sizes.at(-1) > embedUpTo &&
        `Above ${embedUpTo} notes the stored vectors are repeats, so fewer questions find their note by meaning.`,
      peers && SERVER_MEMORY_METHOD,
      peers && vectors && MEM0_METHOD,
    ].filter(Boolean),
  };
}
