import { Controller, Get } from '@nestjs/common';
import { EventLog } from '#event-log';
import { unavailable } from '#kernel';

@Controller('health')
export class HealthController {
  private hasStarted = false;

  constructor(private readonly eventLog: EventLog) {}

  markStarted(): void {
    this.hasStarted = true;
  }

  @Get('live')
  live(): { status: string } {
    return { status: 'live' };
  }

  /** Ready means that a request could be answered now: the log is reachable and the read models are level. */
  @Get('ready')
  async ready(): Promise<{ status: string }> {
    if (!this.hasStarted) throw unavailable('The server is starting. Retry in a moment.');
    await this.eventLog.ledger.barrier().catch((error: unknown) => {
      throw unavailable("The event log cannot be read. Check the database and the server's log.", error);
    });
    return { status: 'ready' };
  }
}
