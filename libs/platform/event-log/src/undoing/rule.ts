import { sortBy, uniqBy } from 'es-toolkit';
import type { Recorded } from '#event-log';
import { Fault } from '#kernel';
import type { BeliefChanged } from '#memory';
import { together, type Docket, type Kept, type Reversal, type Ruling, type Version } from './docket.js';
import { TREATMENTS } from './treatments.js';

function holdingAfter(reversals: Reversal[], memories: Map<string, Version>): Map<string, Version> {
  const statuses = new Map(
    reversals
      .filter(({ event }) => TREATMENTS[event.type] === TREATMENTS['memory.restored'])
      .map(({ event }) => [event.subject, (event as BeliefChanged).data.status]),
  );
  const current = [...memories.values()].filter(
    ({ id, status }) => (statuses.get(id) ?? status) === 'current',
  );
  return new Map(current.map((version) => [version.lineage_id ?? version.id, version]));
}

export function keptByDefault(event: Recorded): Kept {
  if (!Object.hasOwn(TREATMENTS, event.type))
    throw new Fault(`A quarantine has no treatment for ${event.type}.`);
  const treatment = TREATMENTS[event.type];
  return { event, reason: typeof treatment === 'string' ? treatment : 'no_effect' };
}

/** Accounts for every target: it is reversed, or kept for a reason, or in part both. */
export function rule(facts: Omit<Docket, 'holding'>): Ruling {
  const [first, ...others] = [...new Set(Object.values(TREATMENTS))].filter(
    (each) => typeof each !== 'string',
  );
  const run = (undo: typeof first, holding: Docket['holding']): Ruling =>
    undo(
      facts.history.filter(({ type }) => TREATMENTS[type] === undo),
      { ...facts, holding },
    );
  const ofBeliefs = run(first, holdingAfter([], facts.memories));
  const holding = holdingAfter(ofBeliefs.reversals, facts.memories);
  const { reversals, kept } = together([ofBeliefs, ...others.map((undo) => run(undo, holding))]);

  const targets = new Set(facts.targets);
  const judged = new Set([
    ...reversals.flatMap(({ reverses }) => reverses),
    ...kept.map(({ event }) => event),
  ]);
  const unjudged = facts.targets.filter((event) => !judged.has(event)).map(keptByDefault);
  return {
    // Events of one type are projected in bulk.
    reversals: sortBy(reversals, [({ event }) => event.type]),
    kept: [
      ...uniqBy(
        kept.filter(({ event }) => targets.has(event)),
        ({ event }) => event,
      ),
      ...unjudged,
    ],
  };
}
