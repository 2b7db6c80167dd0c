import { join } from 'node:path';
import { Command } from 'commander';
import { interleave } from '../sharing/interleave.js';
import { loadTeam } from '../sharing/team.js';
import { notes, questions } from '../speed/corpus.js';
import { WITH_VECTORS, WITHOUT_VECTORS } from '../speed/folders.js';
import { count } from '../support/options.js';
import { figure, progress } from '../support/report.js';
import { withServer } from '../support/server.js';
import { openWorkspace } from '../support/workspace.js';

const GRANTS = 1000;
const OWNERS = 20;
const WARM_UP = 50;
const RECALLS = 500;

export const command = new Command('sharing')
  .description("What grants, and their owners' hidden memories, add to the cost of a recall")
  .option('--hidden <count>', 'the memories that the owners add and do not share', count, 100_000)
  .option('--vectors', 'use the embedding model');

/** Loads a folder unless it was kept. Gives a function that serves it afresh, for `work` on its readers. */
async function prepare(workspace, hidden, vectors) {
  const name = `sharing-${hidden}${vectors ? '-vectors' : ''}`;
  const serve = (work) =>
    withServer(join(workspace.folder, name), vectors ? WITH_VECTORS : WITHOUT_VECTORS, work);
  workspace.state[name] ??= await serve((server) =>
    loadTeam(server, { grants: GRANTS, owners: OWNERS, hidden }),
  );
  await workspace.save();

  const tokens = workspace.state[name];
  const visible = new Set(notes(0, GRANTS).map(({ content }) => content));
  return (work) =>
    serve(async (server) => {
      await server.settle(server.admin);
      return work({
        own: { client: server.as(tokens.ownOnly), via: 'own', visible },
        granted: { client: server.as(tokens.grantee), via: 'shared', visible },
      });
    });
}

function tablesOf({ hidden, readers, ratios }) {
  const beside = `beside ${figure(hidden)} hidden`;
  const labels = {
    own: `${figure(GRANTS)} own memories`,
    granted: `${figure(GRANTS)} grants from ${OWNERS} owners`,
    own_with_hidden: `Own memories, ${beside}`,
    granted_with_hidden: `Grants, ${beside}`,
  };
  const times = Object.entries(labels).map(([key, label]) => {
    const { median, p95, first_ms, found_percent } = readers[key];
    return [label, figure(median, 2), figure(p95, 2), figure(first_ms), figure(found_percent)];
  });
  return [
    { title: 'Recall (ms)', rows: [['Reader', 'Median', 'p95', 'First', 'Found its note (%)'], ...times] },
    {
      title: 'Ratios of medians',
      rows: [
        ['Comparison', 'Ratio', 'Target'],
        ['Grants over own memories', figure(ratios.grants, 2), 'at most 2'],
        [`Grants ${beside}, over grants`, figure(ratios.hidden, 2), 'under 1.2'],
        [`Control: own memories ${beside}, over own memories`, figure(ratios.control, 2), ''],
      ],
    },
  ];
}

export async function run({ hidden, vectors, keep }) {
  if (process.env.ENGRAM_DATABASE_URL)
    throw new Error('This compares two servers, which cannot share a database. Unset ENGRAM_DATABASE_URL.');
  const workspace = openWorkspace(keep);
  const withPlain = await prepare(workspace, 0, vectors);
  const withCrowded = await prepare(workspace, hidden, vectors);

  progress('measuring');
  const readers = await withPlain((plain) =>
    withCrowded(({ own, granted }) =>
      interleave(
        { ...plain, own_with_hidden: own, granted_with_hidden: granted },
        questions(GRANTS, WARM_UP + RECALLS),
        WARM_UP,
      ),
    ),
  );
  const ratios = {
    grants: readers.granted.median / readers.own.median,
    hidden: readers.granted_with_hidden.median / readers.granted.median,
    control: readers.own_with_hidden.median / readers.own.median,
  };
  const results = { hidden, readers, ratios };
  return {
    results,
    tables: tablesOf(results),
    notes: [
      `Over REST with default arguments, ${vectors ? 'with' : 'without'} vectors. Every reader sees the same ` +
        `${figure(GRANTS)} synthetic notes, and each grant covers one of them.`,
      `Two servers run side by side, loaded alike, except that on one the ${OWNERS} owners then added the hidden ` +
        'memories, in the same vocabulary. Both are restarted after loading.',
      `Each of ${RECALLS} different questions, after ${WARM_UP} to warm up, goes to the four readers one at a ` +
        'time in a shuffled order. The control shows how much the two servers differ for a reader with no grants.',
    ],
  };
}
