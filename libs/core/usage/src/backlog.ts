import { sumBy } from 'es-toolkit';
import type { Authored } from '#event-log';
import type { MemoriesRead } from './events.js';

const MAX_READS = 50_000;
const MAX_BYTES = 64 * 2 ** 20;
/** A batch is one commit, which holds the lock while it is written and is replayed in one piece. */
const MAX_BATCH_READS = 1000;
const MAX_BATCH_BYTES = 2 ** 20;

export type UnrecordedRead = Authored<MemoriesRead>;

/** The reads that have been served and are not yet known to be in the log, oldest first. */
export class Backlog {
  private readonly entries: { read: UnrecordedRead; bytes: number }[] = [];
  private bytes = 0;
  private hasRefused = false;

  get newest(): UnrecordedRead | undefined {
    return this.entries.at(-1)?.read;
  }

  /**
   * True from when a read is refused until some have been recorded. An empty backlog is never full: that read was just
   * too large.
   */
  get isFull(): boolean {
    return this.hasRefused && this.entries.length > 0;
  }

  holds(read: UnrecordedRead | undefined): boolean {
    return this.entries.some((entry) => entry.read === read);
  }

  /** Says whether there was room. */
  offer(read: UnrecordedRead): boolean {
    const bytes = Buffer.byteLength(JSON.stringify(read));
    this.hasRefused = this.entries.length >= MAX_READS || this.bytes + bytes > MAX_BYTES;
    if (this.hasRefused) return false;
    this.entries.push({ read, bytes });
    this.bytes += bytes;
    return true;
  }

  /** A read that is larger than a batch goes alone. */
  nextBatch(): UnrecordedRead[] {
    const batch: UnrecordedRead[] = [];
    let batchBytes = 0;
    for (const { read, bytes } of this.entries.slice(0, MAX_BATCH_READS)) {
      batchBytes += bytes;
      if (batchBytes > MAX_BATCH_BYTES && batch.length > 0) break;
      batch.push(read);
    }
    return batch;
  }

  dropOldest(count: number): void {
    this.hasRefused = false;
    this.bytes -= sumBy(this.entries.splice(0, count), ({ bytes }) => bytes);
  }
}
