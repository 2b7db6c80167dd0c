import { beliefChanged, beliefOf, endedBy, forgotten, resumed } from '#memory';
import { coveredBy } from '../events.js';
import { rule } from './rule.js';

const instant = (second) => new Date(Date.UTC(2030, 0, 1, 0, 0, second)).toISOString();

/** A ledger with one lineage, which quarantines and undoes as the verbs do. */
class Ledger {
  events = [];
  memories = new Map();
  merges = [];
  standing = new Set<string>();
  actor = { id: 'lead', roles: ['admin'] };

  get now() {
    return instant(this.events.length);
  }

  get current() {
    return [...this.memories.values()].filter(({ status }) => status === 'current');
  }

  get beliefs() {
    return [...this.memories.values()].map(beliefOf);
  }

  add(credential, ...events) {
    const recorded_at = this.now;
    return events.map((event) => {
      const revision = this.events.length + 1;
      const recorded = {
        id: `e${revision}`,
        revision,
        recorded_at,
        credential,
        owner: 'o',
        causation: {},
        data: {},
        ...event,
      };
      this.events.push(recorded);
      const { subject: id, data, type } = recorded;
      if (['memory.remembered', 'memory.revised'].includes(type))
        this.memories.set(id, {
          id,
          revision,
          lineage_id: 'v1',
          content_hash: id,
          status: 'current',
          valid_from: recorded_at,
        });
      else if (data.status) this.memories.set(id, { ...this.memories.get(id), ...beliefOf(data) });
      return recorded;
    });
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

  reverse(purpose, targets, isSuspect) {
    const { actor, now, memories, merges, events: history } = this;
    const facts = { memories, merges, twins: [], principals: new Map(), items: new Map() };
    const { reversals, kept } = rule({
      ...facts,
      purpose,
      restoresTokens: false,
      actor,
      now,
      targets,
      isSuspect,
      history,
    });
    const events = reversals.map(({ event, reverses }) => ({
      ...event,
      causation: { reverses: reverses.map(({ id }) => id) },
    }));
    return { events: this.add('lead', ...events), kept: kept.map(({ reason }) => reason) };
  }

  quarantine(credential) {
    this.standing.add(credential);
    const targets = this.events.filter(coveredBy({ credentials: [credential] }));
    return {
      credential,
      ...this.reverse('quarantine', targets, coveredBy({ credentials: [...this.standing] })),
    };
  }

  undo({ credential, events }) {
    this.standing.delete(credential);
    return this.reverse('undo', events, (event) => events.includes(event));
  }
}

const currentIds = (ledger) => ledger.current.map(({ id }) => id);

function writtenBy(...credentials) {
  const ledger = new Ledger();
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

const roles = (subject, was, now) => ({
  type: 'principal.changed',
  subject,
  data: { roles: now, was: { roles: was } },
});

it('takes back the role that was given, and does not return the one that was taken', () => {
  const ledger = new Ledger();
  ledger.add('bad', roles('p', ['auditor'], ['admin']));
  expect(ledger.quarantine('bad')).toMatchObject({
    events: [{ data: { roles: [] } }],
    kept: ['would_widen'],
  });
});

it("never demotes the caller, and changes a person's account only for an administrator", () => {
  const ledger = new Ledger();
  ledger.add('bad', roles('lead', [], ['admin']), roles('p', [], ['admin']));
  ledger.actor.roles = [];
  expect(ledger.quarantine('bad')).toMatchObject({
    events: [],
    kept: ['own_account', 'needs_administrator'],
  });
  ledger.actor.roles = ['admin'];
  expect(ledger.quarantine('bad')).toMatchObject({ events: [{ subject: 'p' }], kept: ['own_account'] });
});

it('does not widen, when undone, what a later quarantine has narrowed', () => {
  const ledger = new Ledger();
  ledger.add('a', roles('p', [], ['auditor']));
  ledger.add('b', roles('p', ['auditor'], ['admin', 'auditor']));
  const first = ledger.quarantine('b');
  const second = ledger.quarantine('a');
  expect(ledger.undo(first)).toEqual({ events: [], kept: ['later_work'] });
  expect(ledger.undo(second).events).toMatchObject([{ data: { roles: ['auditor'] } }]);
});

it.each([
  ['c', ['entities.merge_restored']],
  ['a', []],
])('restores a merge of a into b unless it closes a cycle: b into %s', (target, types) => {
  const ledger = new Ledger();
  ledger.merges = [
    { id: 'old', entity: { id: 'a' }, target: { id: 'b' }, undone: true },
    { id: 'new', entity: { id: 'b' }, target: { id: target }, undone: false },
  ];
  ledger.add('bad', { type: 'entities.merge_undone', subject: 'old' });
  expect(ledger.quarantine('bad').events.map(({ type }) => type)).toEqual(types);
});

it('stops at a type that it has no treatment for', () => {
  const ledger = new Ledger();
  ledger.add('bad', { type: 'comet.sighted', subject: 'a' });
  expect(() => ledger.quarantine('bad')).toThrow('no treatment for comet.sighted');
});
