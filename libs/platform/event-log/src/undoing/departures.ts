import { partition } from 'es-toolkit';
import type { Recorded } from '../events.js';
import { keptFor, combined, type Undoer } from './docket.js';

/**
 * A quarantine that removes a member also ends grants and hand-offs that its token never made, so two quarantines can
 * have reason to end the same one. Each then records an ending of its own, and undoing one gives back nothing that the
 * other has ended. `ending` is the type of event that ends the thing.
 */
export const amidDepartures = <Facts>(ending: string, undoer: Undoer<Facts>): Undoer<Facts> => ({
  ...undoer,
  rule(history, docket) {
    const reversed = new Set(history.flatMap(({ causation }) => causation.reverses ?? []));
    const targets = new Set(docket.targets);
    const byOthers = history.filter(
      (event) =>
        event.type === ending && event.causation.reverses && !reversed.has(event.id) && !targets.has(event),
    );
    if (docket.purpose === 'quarantine') {
      const withMembers = new Set(byOthers.filter(({ causation }) => causation.reverses?.length === 0));
      return undoer.rule(
        history.filter((event) => !withMembers.has(event)),
        docket,
      );
    }
    const endings = new Map<string, Recorded>(byOthers.map((event) => [event.subject, event]));
    const [held, free] = partition(history, ({ subject }) => endings.has(subject));
    const kept = held
      .filter((event) => targets.has(event))
      .flatMap((event) => keptFor('later_work', [event], endings.get(event.subject)));
    return combined([undoer.rule(free, docket), { reversals: [], kept }]);
  },
});
