import { Inject, Injectable } from '@nestjs/common';
import { NEVER } from 'rxjs';
import { EventLog, Reactor, STREAM_NAMES } from '#event-log';
import { LOG, type Log } from '#kernel';
import { emptyRecording } from './recordings.js';

/**
 * A trial waits this long after a failure, so that a small write which happens to pass does not hide that larger ones
 * fail.
 */
const QUIET_MS = 5000;

/**
 * Knows whether this node's writes are being stored. A node that is sent no more writes would never learn that a
 * fault is over, so it tries one of its own. Only a real append shows that, whichever store holds the log.
 */
@Injectable()
export class WriteWatch {
  private provenAtMs = -Infinity;
  private reactor?: Reactor;

  constructor(
    private readonly eventLog: EventLog,
    @Inject(LOG) private readonly log: Log,
  ) {}

  get areWritesFailing(): boolean {
    return this.failedAtMs > this.provenAtMs;
  }

  start(): void {
    this.reactor = new Reactor('trial write', NEVER, () => this.tryWrite().then(() => false), this.log);
  }

  async stop(): Promise<void> {
    await this.reactor?.stop();
  }

  private get failedAtMs(): number {
    return Math.max(...STREAM_NAMES.map((stream) => this.eventLog[stream].failedAtMs));
  }

  private async tryWrite(): Promise<void> {
    const nowMs = performance.now();
    if (!this.areWritesFailing || nowMs - this.failedAtMs < QUIET_MS) return;
    await this.eventLog.usage.commit(() => Promise.resolve({ events: emptyRecording(), result: null }));
    this.provenAtMs = nowMs;
  }
}
