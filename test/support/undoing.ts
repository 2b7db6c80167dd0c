import { Treatments } from '#event-log';
import { coveredBy } from '../../libs/oversight/quarantine/src/events.js';

/** A ledger in memory, which quarantines and undoes as the verbs do, with the undoers of one projection. */
export class Ledger {
  events = [];
  /** The credentials that are under quarantine. */
  standing = new Set<string>();
  actor = { id: 'lead', roles: ['admin'] };

  /** `facts` stands in for what the undoers would load. */
  constructor(
    readonly projection,
    public facts = undefined,
  ) {}

  get now() {
    return new Date(Date.UTC(2030, 0, 1, 0, 0, this.events.length)).toISOString();
  }

  /** For a subclass that keeps its facts in step with the events. */
  project() {}

  add(credential, ...events) {
    const recorded_at = this.now;
    return events.map((event) => {
      const revision = this.events.length + 1;
      const envelope = { id: `e${revision}`, revision, recorded_at, credential, causation: {} };
      const recorded = { ...envelope, owner: 'o', data: {}, ...event };
      this.events.push(recorded);
      this.project(recorded);
      return recorded;
    });
  }

  reverse(purpose, targets, isSuspect) {
    const { actor, now, events: history } = this;
    const { reversals, kept } = new Treatments([this.projection]).rule(
      { purpose, restoresTokens: false, actor, now, targets, isSuspect, history },
      { get: () => this.facts },
    );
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
