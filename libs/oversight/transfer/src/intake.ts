import type { NewEvent } from '#event-log';
import { Refusal } from '#kernel';
import {
  Choice,
  Described,
  Notice,
  ObjectList,
  parseArguments,
  schemaOf,
  Text,
  type Call,
  type Outcome,
  type Scene,
  type Shape,
  type WriteArgs,
  type Writer,
} from '#verbs';

export const MAX_RECORDS = 200;
const OUTCOMES = ['added', 'known', 'credential', 'refused'] as const;

/** What differs between the kinds of record. */
export interface Importer<Entry extends object> {
  shape: Shape<Entry>;
  holdsCredential(entry: Entry): boolean;
  prepare(
    scene: Scene,
    entries: Entry[],
  ): Promise<{
    /** The events that store an entry, or none if it is already there. A refusal concerns this entry alone. */
    eventsFor(entry: Entry): NewEvent[] | Promise<NewEvent[]>;
    prerequisites: NewEvent[];
  }>;
  /** Slow work on what is likely to be written, done before the lock is taken. */
  ahead?: (events: NewEvent[]) => Promise<void>;
}

/** Each record is checked by itself, so that a bad one does not keep the others out. */
export const Records = (shape: Shape, about: string, optional = true): PropertyDecorator =>
  Described({ type: 'array', maxItems: MAX_RECORDS, items: schemaOf(shape) }, { optional, about });

export class RecordResult {
  @Choice(OUTCOMES) outcome!: (typeof OUTCOMES)[number];
  @Text({ optional: true, about: 'Why it was refused.' }) reason?: string;
}

export class Imported {
  @ObjectList(RecordResult, { about: 'One for each record, in order.' }) results!: RecordResult[];
  @Notice() notice?: string;
}

function refused(error: unknown): RecordResult {
  // If one record lacks an anchor they all do, so that refuses the whole call.
  if (!(error instanceof Refusal) || error.code === 'anchor_required') throw error;
  return { outcome: 'refused', reason: error.message };
}

async function decide<Entry extends object>(
  scene: Scene,
  importer: Importer<Entry>,
  entries: Entry[],
): Promise<Outcome<RecordResult[]>> {
  const prepared = await importer.prepare(scene, entries);
  const writes: NewEvent[][] = [];
  const result: RecordResult[] = [];
  for (const entry of entries) {
    try {
      const events = await prepared.eventsFor(entry);
      writes.push(events);
      result.push({ outcome: events.length > 0 ? 'added' : 'known' });
    } catch (error) {
      result.push(refused(error));
    }
  }
  const events = writes.flat();
  return { events: events.length > 0 ? [...prepared.prerequisites, ...events] : [], result };
}

export async function takeIn<Entry extends object>(
  writer: Writer,
  call: Call<WriteArgs & { dry_run?: boolean }>,
  importer: Importer<Entry>,
  records: unknown[],
): Promise<Imported> {
  if (records.length > MAX_RECORDS)
    throw new Refusal('too_large', `The list is over the limit of ${MAX_RECORDS} items. Send it in parts.`);
  const entries: Entry[] = [];
  const leftOut = new Map<number, RecordResult>();
  for (const [at, record] of records.entries()) {
    try {
      const entry = parseArguments(importer.shape, record);
      if (importer.holdsCredential(entry)) leftOut.set(at, { outcome: 'credential' });
      else entries.push(entry);
    } catch (error) {
      leftOut.set(at, refused(error));
    }
  }
  if (importer.ahead && !call.args.dry_run)
    await importer.ahead((await decide(call.scene, importer, entries)).events);
  const { result } = call.args.dry_run
    ? await decide(call.scene, importer, entries)
    : await writer.write(call, (scene) => decide(scene, importer, entries));
  let next = 0;
  return { results: records.map((_, at) => leftOut.get(at) ?? result[next++]) };
}
