import { groupBy, sortBy, sum, uniq } from 'es-toolkit';
import { detailOf, REASON_NAMES, type Kept, type Recorded, type Ruling } from '#event-log';
import { Choice, Flag, Nested, ObjectList, Text, TextList, Time, Whole } from '#verbs';

/** The most events or ids that one list of a report names. */
export const LISTED = 100;

export class LaterWork {
  @Text() type!: string;
  @Text() subject!: string;
  @Text({ about: 'Who did it.' }) user_id!: string;
}

export class ReportedEvent {
  @Text() event_id!: string;
  @Text() type!: string;
  @Text({ about: 'The id of the memory, grant or other thing.' }) subject!: string;
  @Time() recorded_at!: string;
  @Choice(REASON_NAMES, { optional: true, about: 'Why it is kept.' }) reason?: string;
  @Nested(LaterWork, { optional: true }) later?: LaterWork;
}

export class Tally {
  @Text() type!: string;
  @Whole() count!: number;
  @Choice(REASON_NAMES, { optional: true }) reason?: string;
  @Text({ optional: true, about: 'The reason, in words.' }) detail?: string;
}

export class ReportedEvents {
  @Whole() count!: number;
  @ObjectList(Tally) by_type!: Tally[];
  @ObjectList(ReportedEvent, { about: `At most ${LISTED}.` }) events!: ReportedEvent[];
  @Flag({ optional: true }) truncated?: boolean;
}

/** Ids, counts and fixed words. It is stored in the clear, and shown to people who may not read the memories. */
export class Report {
  @Nested(ReportedEvents) undone!: ReportedEvents;
  @Nested(ReportedEvents) kept!: ReportedEvents;
  @TextList() warnings!: string[];
}

type Entry = Partial<Kept> & { event: Recorded };

const listed = ({ event: { id, type, subject, recorded_at }, reason, later }: Entry): ReportedEvent => ({
  event_id: id,
  type,
  subject,
  recorded_at,
  reason,
  later: later && { type: later.type, subject: later.subject, user_id: later.principal },
});

/** By time first, because a report mixes two streams and revisions order only the events of one. */
const oldestFirst = (entries: Entry[]): Entry[] =>
  sortBy(entries, [({ event }) => event.recorded_at, ({ event }) => event.revision]);

/** The list takes from each type and reason in turn, so that a flood of one cannot hide the others. */
function summarise(entries: Entry[], unread: Record<string, number> = {}): ReportedEvents {
  const count = entries.length + sum(Object.values(unread));
  const groups = Object.values(
    groupBy(oldestFirst(entries), ({ event, reason }) => `${event.type} ${reason}`),
  );
  const inTurn = groups.flatMap((group) => group.slice(0, LISTED).map((entry, turn) => ({ entry, turn })));
  const chosen = sortBy(inTurn, ['turn'])
    .slice(0, LISTED)
    .map(({ entry }) => entry);
  return {
    count,
    by_type: groups.map((group) => {
      const [{ event, reason }] = group;
      const count = group.length + (unread[event.type] ?? 0);
      return { type: event.type, count, reason, detail: reason && detailOf(reason) };
    }),
    events: oldestFirst(chosen).map(listed),
    truncated: count > LISTED || undefined,
  };
}

/** `unread`: by type, how many more were kept for the same reason as those of that type in the ruling. */
export const reportOf = (
  { reversals, kept }: Ruling,
  warnings: string[],
  unread?: Record<string, number>,
): Report => ({
  undone: summarise(uniq(reversals.flatMap(({ reverses }) => reverses)).map((event) => ({ event }))),
  kept: summarise(kept, unread),
  warnings,
});
