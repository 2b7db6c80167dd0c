import { Ledger } from '../../../../../test/support/undoing.js';
import { beliefChanged, beliefOf, endedBy, forgotten, resumed } from '../beliefs.js';
import { memoryProjection } from '../projection.js';

/** A ledger with the versions of one memory. */
class Lineage extends Ledger {
  memories = new Map();
  facts = { memories: this.memories, twins: [] };

  constructor() {
    super(memoryProjection);
  }

  get current() {
    return [...this.memories.values()].filter(({ status }) => status === 'current');
  }

  get beliefs() {
    return [...this.memories.values()].map(beliefOf);
  }

  project({ subject: id, revision, recorded_at, data, type }) {
    const first = { id, revision, lineage_id: 'v1', content_hash: id, status: 'current' };
    if (['memory.remembered', 'memory.revised'].includes(type))
      this.memories.set(id, { ...first, valid_from: recorded_at });
    else if (data.status) this.memories.set(id, { ...this.memories.get(id), ...beliefOf(data) });
  }

  makeWay = () =>
    this.current.map((version) =>
      beliefChanged('memory.superseded', version, { ...endedBy(version, this.now), status: 'superseded' }),
    );

  write(credential) {
    const type = this.memories.size === 0 ? 'memory.remembered' : 'memory.revised';
    this.add(credential, ...this.makeWay(), { type, subject: `v${this.memories.size + 1}` });
  }

  revert(credential, version) {
    this.add(
      credential,
      ...this.makeWay(),
      beliefChanged('memory.restored', version, resumed(version, { valid_from: this.now })),
    );
  }
}

const currentIds = (ledger) => ledger.current.map(({ id }) => id);

function writtenBy(...credentials) {
  const ledger = new Lineage();
  for (const credential of credentials) ledger.write(credential);
  return ledger;
}

it.each([
  [['good', 'bad', 'bad'], ['v1'], []],
  [['bad', 'bad'], [], []],
  [['bad', 'good', 'bad'], ['v2'], ['later_work']],
  [['good', 'bad', 'good'], ['v3'], ['later_work', 'later_work']],
])('leaves of versions by %j only %j', (credentials, current, kept) => {
  const ledger = writtenBy(...credentials);
  expect(ledger.quarantine('bad').kept).toEqual(kept);
  expect(currentIds(ledger)).toEqual(current);
});

it.each([
  ['a', 'b'],
  ['b', 'a'],
])('never restores the work of one quarantined token for another: %s, then %s', (first, second) => {
  const ledger = writtenBy('good', 'a', 'b');
  ledger.quarantine(first);
  ledger.quarantine(second);
  expect(currentIds(ledger)).toEqual(['v1']);
});

it.each([
  ['bad', ['v1']],
  ['other', []],
])('treats a supersession that %s caused as its own', (cause, current) => {
  const ledger = writtenBy('good');
  ledger.add('system:contradictions', { ...ledger.makeWay()[0], causation: { credentials: [cause] } });
  ledger.quarantine('bad');
  expect(currentIds(ledger)).toEqual(current);
});

it('lets one version hold at a time, and is undone exactly, whatever the mix', () => {
  let seed = 1;
  const pick = (choices) => choices[(seed = (seed * 48271) % 2147483647) % choices.length];
  let reversed = 0;
  for (let round = 0; round < 300; round++) {
    const ledger = writtenBy(pick(['good', 'a']));
    for (let step = 0; step < 10; step++) {
      const credential = pick(['good', 'a', 'b'].filter((each) => !ledger.standing.has(each)));
      const [[current], version] = [ledger.current, pick([...ledger.memories.values()])];
      pick([
        () => current && ledger.write(credential),
        () => current && ledger.write(credential),
        () => current && ledger.add(credential, forgotten(current, ledger.now)),
        () => current && ledger.add(credential, { type: 'memory.repeated', subject: current.id }),
        () => version !== current && ledger.revert(credential, version),
        () => credential !== 'good' && ledger.quarantine(credential),
        () => {
          if (credential === 'good') return;
          const before = ledger.beliefs;
          const imposed = ledger.quarantine(credential);
          reversed += imposed.events.length;
          ledger.undo(imposed);
          expect(ledger.beliefs).toEqual(before);
        },
      ])();
      const spells = ledger.beliefs.flatMap((belief) => [belief, ...(belief.earlier_validity ?? [])]);
      const holdingAt = (time) =>
        spells.filter(({ valid_from, valid_to = '9' }) => valid_from <= time && time < valid_to).length;
      expect(
        Math.max(ledger.current.length, ...spells.map(({ valid_from }) => holdingAt(valid_from))),
      ).toBeLessThan(2);
    }
  }
  expect(reversed).toBeGreaterThan(100);
});
