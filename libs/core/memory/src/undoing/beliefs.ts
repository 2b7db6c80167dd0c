import { groupBy, isEqual, partition } from 'es-toolkit';
import {
  combined,
  defineReason,
  keptFor,
  unwind,
  type Docket,
  type Recorded,
  type Reversal,
  type Ruling,
  type Undoer,
} from '#event-log';
import { beliefChanged, beliefOf } from '../beliefs.js';
import type { Belief, BeliefChanged } from '../events.js';
import type { MemoryFacts } from '../memory.js';
import { Twins } from '../twins.js';
import { lineageSource, withinLineages, type Lineages, type Version } from './lineages.js';

const DUPLICATE = defineReason('duplicate', 'Another current memory says the same in the same place.');

const CREATIONS = ['memory.remembered', 'memory.revised'];
/** By these events another credential vouches for a version, which then stays although a suspect wrote it. */
const ADOPTIONS = ['memory.repeated', 'memory.restored', 'memory.rescoped'];

const isCreation = ({ type }: Recorded): boolean => CREATIONS.includes(type);
const setsBelief = ({ type }: Recorded): boolean => type !== 'memory.repeated' && type !== 'memory.rescoped';

/** The belief in a version that is undone: it holds at no time, so `valid_at` never finds it. */
const neverHeld = ({ status, valid_from }: Belief): Belief =>
  beliefOf({ status: status === 'current' ? 'forgotten' : status, valid_from, valid_to: valid_from });

function typeOf(from: Belief, to: Belief): BeliefChanged['type'] {
  if (to.status === 'current') return 'memory.restored';
  if (to.status === from.status) return 'memory.shortened';
  return to.status === 'superseded' ? 'memory.superseded' : 'memory.forgotten';
}

/**
 * What was believed of a version before `revision`. One that a suspect wrote and nobody else vouched for never held.
 */
function cleanBelief(version: Version, history: Recorded[], revision: number, { isSuspect }: Docket): Belief {
  const next = history.find((event) => event.revision >= revision && setsBelief(event));
  if (next && isCreation(next)) return neverHeld(version);
  const belief = beliefOf(next ? (next as Recorded<BeliefChanged>).data.was : version);
  const isAdopted = history.some(
    (event) => ADOPTIONS.includes(event.type) && !isSuspect(event) && !event.causation.reverses,
  );
  return !isAdopted && history.some((event) => isCreation(event) && isSuspect(event))
    ? neverHeld(belief)
    : belief;
}

/** Takes all the versions of a memory back to the same moment, so that only one of them holds at a time. */
function undoLineage(history: Recorded[], docket: Docket<Lineages>): Ruling {
  const unwound = unwind(history, docket);
  const isErased = ({ subject }: Recorded): boolean =>
    docket.facts.memories.get(subject)?.status === 'erased';
  const erased = keptFor('erased', [...unwound.buried, ...unwound.open].filter(isErased));
  const [open, buried] = [unwound.open, unwound.buried].map((events) =>
    events.filter((event) => !isErased(event)),
  );
  if (open.length + buried.length === 0) return { reversals: [], kept: erased };
  const byVersion = groupBy(
    history.filter((event) => !isErased(event)),
    ({ subject }) => subject,
  );
  const versions = Object.keys(byVersion).map((id) => docket.facts.memories.get(id)!);

  const revision = open[0]?.revision ?? Infinity;
  const undone = groupBy(
    [...buried.filter(isCreation), ...open.filter(setsBelief)],
    ({ subject }) => subject,
  );
  const reversals = versions.flatMap((version): Reversal[] => {
    const belief = cleanBelief(version, byVersion[version.id], revision, docket);
    if (isEqual(belief, beliefOf(version))) return [];
    const reverses = (undone[version.id] ?? []).filter(
      (event) => event.revision >= revision || belief.valid_to === belief.valid_from,
    );
    return [{ event: beliefChanged(typeOf(version, belief), version, belief), reverses }];
  });
  // Left standing, the events of a version that needs no change would take a later quarantine back to their moment.
  const changed = new Set(reversals.map(({ event }) => event.subject));
  reversals[0]?.reverses.push(...open.filter((event) => setsBelief(event) && !changed.has(event.subject)));
  return { reversals, kept: [...erased, ...keptFor('later_work', buried.filter(setsBelief), unwound.later)] };
}

/** A memory is not brought back beside another that says the same. */
function withoutDuplicates(
  { reversals, kept }: Ruling,
  { facts: { memories, twins }, now }: Docket<Lineages>,
): Ruling {
  const ofOwner = (memory: MemoryFacts): MemoryFacts => ({
    ...memory,
    content_hash: `${memory.owner_id} ${memory.content_hash}`,
  });
  const changing = new Set(reversals.map(({ event }) => event.subject));
  const staying = new Twins(twins.filter(({ id }) => !changing.has(id)).map(ofOwner), now);
  const [duplicates, others] = partition(reversals, ({ event }) => {
    const version = memories.get(event.subject)!;
    if (event.type !== 'memory.restored' || version.status === 'current') return false;
    const restored = ofOwner({ ...version, ...beliefOf((event as BeliefChanged).data) });
    if (staying.of(restored)) return true;
    staying.add(restored);
    return false;
  });
  return {
    reversals: others,
    kept: [...kept, ...duplicates.flatMap(({ reverses }) => keptFor(DUPLICATE, reverses))],
  };
}

/** Undoes what was remembered, revised, retired and restored. */
export const undoBeliefs: Undoer<Lineages> = {
  source: lineageSource,
  ignoresText: true,
  rule(changes, docket) {
    const { facts } = docket;
    const moves = docket.history.filter(
      (event) => event.type === 'memory.rescoped' && !docket.isSuspect(event) && !event.causation.reverses,
    );
    const history = withinLineages([...changes, ...moves], facts).sort((a, b) => a.revision - b.revision);
    const lineages = groupBy(history, ({ subject }) => facts.memories.get(subject)!.lineage_id ?? subject);
    return withoutDuplicates(
      combined(Object.values(lineages).map((each) => undoLineage(each, docket))),
      docket,
    );
  },
};

export interface Holdings extends Lineages {
  /** By lineage, the version that is current once the beliefs have been undone. */
  holding: Map<string, Version>;
}

/** For an undoer whose decision depends on which version of a memory will hold. */
export const afterBeliefs = (undoer: Undoer<Holdings>): Undoer<Lineages> => ({
  source: lineageSource,
  rule(history, docket) {
    const { facts, rulingOf } = docket;
    if (history.length === 0) return { reversals: [], kept: [] };
    const statuses = new Map(
      rulingOf(undoBeliefs).reversals.map(({ event }) => [
        event.subject,
        (event as BeliefChanged).data.status,
      ]),
    );
    const current = [...facts.memories.values()].filter(
      ({ id, status }) => (statuses.get(id) ?? status) === 'current',
    );
    const holding = new Map(current.map((version) => [version.lineage_id ?? version.id, version]));
    return undoer.rule(withinLineages(history, facts), { ...docket, facts: { ...facts, holding } });
  },
});
