import { groupBy, isEqual } from 'es-toolkit';
import type { NewEvent, Recorded } from '../events.js';
import { keptFor, combined, type Docket, type Ruling, type Undoer } from './docket.js';
import type { Reason } from './reasons.js';
import { unwind } from './unwind.js';

/** A value that events replace whole: whether a grant stands, where a memory sits, what a member may do. */
export interface Setting<Event extends NewEvent, Value, Facts> extends Omit<Undoer<Facts>, 'rule'> {
  /** Names the thing whose value the event sets. Default: the event's subject. */
  key?: (event: Event) => string;
  /** Undefined if the event leaves this value alone. */
  change: (event: Event) => { before: Value; after: Value } | undefined;
  /** For a value that gives access: the most that both allow. */
  narrowest?: (a: Value, b: Value) => Value;
  /** The event that sets the value, or the reason not to. `first` is the oldest event that is being reversed. */
  set: (wanted: Value, present: Value, first: Recorded<Event>, docket: Docket<Facts>) => NewEvent | Reason;
}

function putBack<Event extends NewEvent, Value, Facts>(
  setting: Setting<Event, Value, Facts>,
  history: Recorded<Event>[],
  docket: Docket<Facts>,
): Ruling {
  const { open, buried, later } = unwind(history, docket);
  const present = setting.change(history[history.length - 1])!.after;
  const before = ([first]: Recorded<Event>[]): Value => setting.change(first)!.before;
  const isOverruled = buried.length === 0 || (open.length === 0 && isEqual(before(buried), present));
  const kept = isOverruled ? [] : keptFor('later_work', buried, later);
  if (open.length === 0) return { reversals: [], kept };

  const narrowest = docket.purpose === 'quarantine' ? setting.narrowest : undefined;
  const wanted = narrowest ? narrowest(before(open), present) : before(open);
  const withheld = isEqual(wanted, before(open)) ? [] : keptFor('would_widen', open);
  if (isEqual(wanted, present)) return { reversals: [], kept: [...kept, ...withheld] };

  const event = setting.set(wanted, present, open[0], docket);
  return typeof event === 'string'
    ? { reversals: [], kept: [...kept, ...keptFor(event, open)] }
    : { reversals: [{ event, reverses: open }], kept: [...kept, ...withheld] };
}

/** Gives each value back what it held before the suspect events, unless somebody else has set it since. */
export const undoSetting = <Event extends NewEvent, Value, Facts = unknown>(
  setting: Setting<Event, Value, Facts>,
): Undoer<Facts> => ({
  source: setting.source,
  ignoresText: setting.ignoresText,
  rule(history, docket) {
    const changes = (history as Recorded<Event>[]).filter((event) => setting.change(event));
    const histories = Object.values(groupBy(changes, setting.key ?? (({ subject }) => subject)));
    return combined(histories.map((each) => putBack(setting, each, docket)));
  },
});

/** The `change` of something that these types switch on, and all its other types switch off. */
export const switchedOnBy =
  (...types: string[]) =>
  ({ type }: NewEvent): { before: boolean; after: boolean } => ({
    before: !types.includes(type),
    after: types.includes(type),
  });

/** The `narrowest` of a value that gives access while it is true. */
export const both = (a: boolean, b: boolean): boolean => a && b;
