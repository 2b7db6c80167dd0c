import fc from 'fast-check';
import {
  analyze,
  ELSEWHERE,
  entitiesOf,
  HIDDEN,
  RecallIndex,
  VISIBLE,
  type IndexedMemory,
  type RecallQuery,
} from './index.js';

type Marked = IndexedMemory & { mark: number };

// Few words, in several spellings, so that memories collide on terms, names and learned names.
const WORDS =
  `Mira mira Chen Paylark paylark Paylarks Postgres PostgreSQL db-01 db-02 REFRESH_TOKEN refresh token
  deploy deploys Deploy budget lunch of the is Bank England 支付 May 2024 ? . : ,`.split(/\s+/);
const sentences = (maxLength: number) =>
  fc.array(fc.constantFrom(...WORDS), { maxLength }).map((words) => words.join(' '));
const ENTITY_IDS = entitiesOf(analyze({ content: '', entities: WORDS })).map((entity) => entity.id);

const memory = fc.record({
  features: fc
    .record({ content: sentences(9), entities: fc.array(sentences(2), { maxLength: 1 }) })
    .map(analyze),
  thread: fc.constantFrom(undefined, 'a', 'b'),
  validFromMs: fc.constantFrom(Date.UTC(2024, 4, 2), Date.UTC(2023, 0, 9)),
  importance: fc.constantFrom(0.5, 0.5, 0, 0.9),
  mark: fc.constantFrom(VISIBLE, VISIBLE, HIDDEN, ELSEWHERE),
  arrival: fc.nat(),
});
const query = fc.record({
  text: sentences(5),
  entityIds: fc.subarray(ENTITY_IDS, { maxLength: 1 }),
  limit: fc.constantFrom(1, 5, 100),
});

/** Answers each query with memories named by `order`, which unlike a slot is the same in every index. */
function answers(memories: Marked[], queries: RecallQuery[]) {
  const index = new RecallIndex();
  const sight = {
    marks: new Uint8Array(memories.length),
    visibleCount: 0,
    elsewhereCount: 0,
    visibleLength: 0,
  };
  for (const added of memories) {
    const slot = index.add(added);
    sight.marks[slot] = added.mark;
    if (added.mark === ELSEWHERE) sight.elsewhereCount++;
    if (added.mark !== VISIBLE) continue;
    sight.visibleCount++;
    sight.visibleLength += index.lengthOf(slot);
  }
  return queries.map((asked) => {
    const { hits, elsewhere, more, entityIds } = index.search(asked, sight);
    return {
      visible: { hits: hits.map(({ slot, score }) => [memories[slot].order, score]), more, entityIds },
      elsewhere: elsewhere.map((slot) => memories[slot].order),
    };
  });
}

describe.each([
  { store: 'a small store', minLength: 1, maxLength: 25, numRuns: 300 },
  { store: 'a store with hubs and more matches than seeds', minLength: 700, maxLength: 900, numRuns: 6 },
])('in $store', ({ minLength, maxLength, numRuns }) => {
  it('a search is the same without the memories out of sight, in any order of arrival', () => {
    const seen = { hits: 0, elsewhere: 0 };
    const stores = fc.array(memory, { minLength, maxLength, size: 'max' });
    fc.assert(
      fc.property(stores, fc.array(query, { minLength: 6, maxLength: 6 }), (drawn, queries) => {
        const inOrder = drawn.map((one, order) => ({ ...one, order }));
        const whole = answers(
          inOrder.toSorted((a, b) => a.arrival - b.arrival),
          queries,
        );
        const withoutHidden = answers(inOrder.filter(({ mark }) => mark !== HIDDEN).reverse(), queries);
        const visibleOnly = answers(
          inOrder.filter(({ mark }) => mark === VISIBLE),
          queries,
        );

        expect(whole).toEqual(withoutHidden);
        expect(whole.map(({ visible }) => visible)).toEqual(visibleOnly.map(({ visible }) => visible));
        seen.hits += whole[0].visible.hits.length;
        seen.elsewhere += whole[0].elsewhere.length;
      }),
      { seed: 3, numRuns, endOnFailure: minLength > 1 },
    );
    expect(seen.hits).toBeGreaterThan(numRuns);
    expect(seen.elsewhere).toBeGreaterThan(numRuns / 2);
  });
});
