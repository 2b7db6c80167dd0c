import type { Recorded } from '../events.js';
import type { Docket } from './docket.js';

export interface Unwound<Event extends Recorded> {
  /** The suspect events that nobody else has built on, oldest first. */
  open: Event[];
  /** The suspect events that lie under `later`. */
  buried: Event[];
  /** The last event of another credential. */
  later?: Event;
}

/**
 * Walks the history of one thing backwards, as far as the last work of another credential. A reversal and what it
 * reverses cancel out, so that quarantines and their undoing may follow each other any number of times.
 */
export function unwind<Event extends Recorded>(
  history: Event[],
  { isSuspect, purpose }: Pick<Docket, 'isSuspect' | 'purpose'>,
): Unwound<Event> {
  const open: Event[] = [];
  const buried: Event[] = [];
  const cancelled = new Set<string>();
  let later: Event | undefined;
  let lastReversal: Event | undefined;
  for (const event of history.toReversed()) {
    if (cancelled.delete(event.id)) continue;
    if (isSuspect(event)) {
      // A later quarantine that reached further back has narrowed more than this undoing may give back.
      if (purpose === 'undo' && cancelled.size > 0) later ??= lastReversal;
      (later ? buried : open).push(event);
    } else if (event.causation.reverses) {
      for (const id of event.causation.reverses) cancelled.add(id);
      lastReversal = event;
    } else later ??= event;
  }
  return { open: open.reverse(), buried: buried.reverse(), later };
}
