import { Injectable } from '@nestjs/common';
import { filter, firstValueFrom, fromEvent, merge, timer } from 'rxjs';
import { EventLog } from '#event-log';
import { identityProjection } from '#identity';
import { sharingProjection } from '#sharing';
import type { Call, Scene } from '#verbs';

/** Waits on behalf of a caller, and never for longer than the caller's token works. */
@Injectable()
export class Vigil {
  constructor(private readonly log: EventLog) {}

  /**
   * Resolves with a fresh scene once one of the projections, or anybody's access, has changed since `since`, or at
   * the time-out. Undefined when the caller has gone. Refuses once the token no longer works.
   */
  async next(call: Call, since: Scene, projections: string[], timeoutMs: number): Promise<Scene | undefined> {
    const departure = call.departure();
    if (departure.aborted) return undefined;
    const watched = [...projections, identityProjection.name, sharingProjection.name];
    const { expiresAt, lapsesAt } = since.actor.token;
    const [endsAt] = [expiresAt, lapsesAt].sort();
    const untilExpiryMs = endsAt ? Date.parse(endsAt) - Date.now() + 1 : Infinity;
    await firstValueFrom(
      merge(
        this.log.ledger.positions.pipe(
          filter(({ changedAt }) =>
            watched.some((name) => (changedAt[name] ?? 0) > (since.changedAt[name] ?? 0)),
          ),
        ),
        timer(Math.max(0, Math.min(timeoutMs, untilExpiryMs))),
        fromEvent(departure, 'abort'),
      ),
    );
    return departure.aborted ? undefined : call.renew();
  }
}
