import { mapValues, sortBy } from 'es-toolkit';
import { seeded } from '../support/random.js';
import { percentile, timed } from '../support/timing.js';

/**
 * Puts each question to every reader, in a shuffled order, so that a busy moment of the machine falls on all of
 * them alike. Each reader is `{ client, via, visible }`.
 */
export async function interleave(readers, questions, warmUp) {
  const random = seeded('turns');
  const tallies = mapValues(readers, () => ({ times: [], found: 0 }));
  for (const { query, content } of questions) {
    const turns = Object.keys(readers).map((name) => ({ name, place: random() }));
    for (const { name } of sortBy(turns, ['place'])) {
      const { client, via, visible } = readers[name];
      const { ms, value } = await timed(() => client.call('recall', { query }));
      if (!value.memories.every((memory) => memory.via === via && visible.has(memory.content)))
        throw new Error(`The reader "${name}" recalled a memory that it should not see.`);
      tallies[name].times.push(ms);
      // A recall that finds nothing can be quick for that reason, so the hits are counted too.
      if (value.memories.some((memory) => memory.content === content)) tallies[name].found += 1;
    }
  }
  return mapValues(tallies, ({ times, found }) => ({
    median: percentile(times.slice(warmUp), 0.5),
    p95: percentile(times.slice(warmUp), 0.95),
    first_ms: times[0],
    found_percent: (100 * found) / questions.length,
  }));
}
