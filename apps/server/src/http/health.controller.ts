import { Controller, Get } from '@nestjs/common';
import { withTimeout } from 'es-toolkit';
import { EventLog } from '#event-log';
import { unavailable } from '#kernel';
import { UsageRecorder, WriteWatch } from '#usage';
import { Lifecycle, stillStarting } from './lifecycle.js';

const READY_TIMEOUT_MS = 2000;

@Controller('health')
export class HealthController {
  constructor(
    private readonly eventLog: EventLog,
    private readonly lifecycle: Lifecycle,
    private readonly usage: UsageRecorder,
    private readonly writes: WriteWatch,
  ) {}

  @Get('live')
  live(): { status: string } {
    return { status: 'live' };
  }

  /** A node that cannot write stays ready: the others share its disk, so taking it out would only stop reads too. */
  @Get('ready')
  async ready(): Promise<{ status: string }> {
    await this.demandReadable();
    return { status: this.writes.areWritesFailing ? 'read_only' : 'ready' };
  }

  @Get('writable')
  async writable(): Promise<{ status: string }> {
    await this.demandReadable();
    if (this.writes.areWritesFailing)
      throw unavailable(
        "Writes are failing. Check the disk of the database or event store, and the server's log.",
      );
    return { status: 'writable' };
  }

  private async demandReadable(): Promise<void> {
    if (this.lifecycle.phase === 'starting') throw stillStarting();
    if (this.lifecycle.phase === 'draining')
      throw unavailable('The server is draining before it stops. Send requests to another node.');
    await withTimeout(() => this.eventLog.ledger.barrier(), READY_TIMEOUT_MS).catch((error: unknown) => {
      throw unavailable(
        "The event log cannot be read, or not in time. Check the database and the server's log.",
        error,
      );
    });
    if (this.usage.isRefusingReads)
      throw unavailable(
        "Reads are refused until they can be recorded. Check the database, its disk and the server's log.",
      );
  }
}
