import type { EventLog } from '#event-log';
import { invalidArgument, type Instant } from '#kernel';
import { parseInstant } from '#verbs';

/** A place in the ledger: a revision, or a time. */
export type Point = { revision: number } | { time: Instant };

export function parsePoint(name: string, text: string): Point {
  if (/^\d{1,15}$/.test(text)) return { revision: Number(text) };
  const time = parseInstant(text);
  if (time) return { time };
  throw invalidArgument(
    `${name} must be a revision, such as 1200, or an ISO 8601 time, such as 2026-03-01T09:30Z.`,
  );
}

export const beyondTheEnd = (revision: number, last: number): Error =>
  invalidArgument(`The log has no revision ${revision}: it ends at ${last}. Give an earlier one.`);

/** A commit takes effect whole, so a revision inside one stands for its end. */
export async function revisionAt({ ledger }: EventLog, point: Point, last: number): Promise<number> {
  if ('time' in point) return ledger.lastRevisionWhen((time) => time <= point.time, last);
  if (point.revision > last) throw beyondTheEnd(point.revision, last);
  if (point.revision === 0) return 0;
  const [event] = await ledger.scan({ afterRevision: point.revision - 1, count: 1 }, () => true);
  return event ? event.revision + event.commit.count - event.commit.index - 1 : point.revision;
}
