import { groupBy, isEqual, partition } from 'es-toolkit';
import type { Recorded } from '#event-log';
import { beliefChanged, beliefOf, Twins, type Belief, type BeliefChanged, type MemoryFacts } from '#memory';
import {
  keptFor,
  together,
  type Docket,
  type Reversal,
  type Ruling,
  type Undoer,
  type Version,
} from './docket.js';
import { unwind } from './unwind.js';

const CREATIONS = ['memory.remembered', 'memory.revised'];
/** By these, another credential makes a version its own. */
const ADOPTIONS = ['memory.repeated', 'memory.restored', 'memory.rescoped'];

const isCreation = ({ type }: Recorded): boolean => CREATIONS.includes(type);
const setsBelief = ({ type }: Recorded): boolean => type !== 'memory.repeated' && type !== 'memory.rescoped';

/** It holds at no time, so `valid_at` never finds it. */
const neverHeld = ({ status, valid_from }: Belief): Belief =>
  beliefOf({ status: status === 'current' ? 'forgotten' : status, valid_from, valid_to: valid_from });

function typeOf(from: Belief, to: Belief): BeliefChanged['type'] {
  if (to.status === 'current') return 'memory.restored';
  if (to.status === from.status) return 'memory.shortened';
  return to.status === 'superseded' ? 'memory.superseded' : 'memory.forgotten';
}

/** What was believed of a version before `revision`, less what only a suspect credential ever stood for. */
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

/** All versions go back to one moment together, and so one of them holds at a time. */
function undoLineage(history: Recorded[], docket: Docket): Ruling {
  const unwound = unwind(history, docket);
  const isErased = ({ subject }: Recorded): boolean => docket.memories.get(subject)?.status === 'erased';
  const erased = keptFor('erased', [...unwound.buried, ...unwound.open].filter(isErased));
  const [open, buried] = [unwound.open, unwound.buried].map((events) =>
    events.filter((event) => !isErased(event)),
  );
  if (open.length + buried.length === 0) return { reversals: [], kept: erased };
  const byVersion = groupBy(
    history.filter((event) => !isErased(event)),
    ({ subject }) => subject,
  );
  const versions = Object.keys(byVersion).map((id) => docket.memories.get(id)!);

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
function withoutDuplicates({ reversals, kept }: Ruling, { memories, twins, now }: Docket): Ruling {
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
    kept: [...kept, ...duplicates.flatMap(({ reverses }) => keptFor('duplicate', reverses))],
  };
}

export const undoBeliefs: Undoer = (changes, docket) => {
  const moves = docket.history.filter(
    (event) => event.type === 'memory.rescoped' && !docket.isSuspect(event) && !event.causation.reverses,
  );
  const history = [...changes, ...moves].sort((a, b) => a.revision - b.revision);
  const lineages = groupBy(history, ({ subject }) => docket.memories.get(subject)?.lineage_id ?? subject);
  return withoutDuplicates(
    together(Object.values(lineages).map((each) => undoLineage(each, docket))),
    docket,
  );
};
