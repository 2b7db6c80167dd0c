import { setTimeout as sleep } from 'node:timers/promises';
import {
  MaxAppendSizeExceededError,
  START,
  StreamDeletedError,
  StreamNotFoundError,
  WrongExpectedVersionError,
  type AppendExpectedRevision,
  type EventData,
  type EventStoreDBClient,
  type ReadStreamOptions,
  type RecordedEvent,
  type ResolvedEvent,
} from '@eventstore/db-client';
import { noop } from 'es-toolkit';
import { firstValueFrom, from, Observable, ReplaySubject, repeat, retry, takeUntil, timeout } from 'rxjs';
import { storeUnavailable, WrongExpectedRevision } from '#event-log';
import { Fault, type Log } from '#kernel';
import type { Address } from './address.js';
import { createClient } from './client.js';
import { damaged, explain } from './failures.js';

const RETRY_DELAYS_MS = [20, 60, 180];
/** The deadline of a call does not cover the search for a node, so a timer stands behind it. */
const TIMER_MARGIN_MS = 250;
const RESUBSCRIBE_DELAY_MS = 250;
/** A subscription that has died without a sign looks like a quiet one, so a quiet one is renewed. */
const QUIET_SUBSCRIPTION_MS = 60_000;

/** The error for an answer that a retry would not change. */
function finalAnswer(stream: string, error: unknown): Error | undefined {
  if (error instanceof WrongExpectedVersionError) return new WrongExpectedRevision();
  if (error instanceof StreamDeletedError) return damaged(stream, 'has been deleted');
  if (error instanceof MaxAppendSizeExceededError)
    return new Fault("An append is over the event store's limit. Raise the server's MaxAppendSize.");
}

/** Calls to the leader, each bounded in time and retried. Revisions here are the server's, which count from 0. */
export class Connection {
  private readonly client: EventStoreDBClient;
  private readonly timeoutMs: number;
  private readonly closing = new ReplaySubject<void>(1);
  private isClosed = false;
  /** Failures are logged only once the server has answered. Before that they end the start, which reports them. */
  private hasAnswered = false;

  constructor(
    { connectionString, timeoutMs }: Address,
    private readonly log: Log,
  ) {
    this.client = createClient(connectionString);
    this.timeoutMs = timeoutMs;
  }

  /** A stream that does not exist reads as empty. */
  read(stream: string, range: ReadStreamOptions): Promise<RecordedEvent[]> {
    return this.call(stream, async () => {
      const options = { ...range, requiresLeader: true, deadline: this.timeoutMs };
      const events: RecordedEvent[] = [];
      try {
        for await (const { event } of this.client.readStream(stream, options).on('error', noop))
          if (event) events.push(event);
      } catch (error) {
        if (!(error instanceof StreamNotFoundError)) throw error;
      }
      return events;
    });
  }

  /** Returns the last event's revision. The server takes a repeat, by its ids and expected revision, as done. */
  async append(
    stream: string,
    expectedRevision: AppendExpectedRevision,
    events: EventData[],
  ): Promise<bigint> {
    const options = { expectedRevision, requiresLeader: true, deadline: this.timeoutMs };
    const result = await this.call(stream, () => this.client.appendToStream(stream, events, options));
    return result.nextExpectedRevision;
  }

  /** The revision of each event after `after`, or of all. It goes on, whatever happens, until `close`. */
  follow(stream: string, after?: bigint): Observable<bigint> {
    return new Observable<bigint>((subscriber) => {
      const subscription = this.client
        .subscribeToStream(stream, { fromRevision: after ?? START, requiresLeader: true })
        .on('data', ({ event }: ResolvedEvent) => {
          if (event && !subscriber.closed) subscriber.next((after = event.revision));
        })
        .on('end', () => subscriber.complete())
        .on('error', (error) => {
          if (subscriber.closed) return;
          this.log.debug({ stream, reason: explain(error) }, 'a subscription was dropped');
          subscriber.error(error);
        });
      return () => void subscription.unsubscribe().catch(noop);
    }).pipe(
      timeout({ each: QUIET_SUBSCRIPTION_MS }),
      retry({ delay: RESUBSCRIBE_DELAY_MS }),
      repeat({ delay: RESUBSCRIBE_DELAY_MS }),
      takeUntil(this.closing),
    );
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.closing.next();
    await this.client.dispose();
  }

  private async call<Result>(stream: string, attempt: () => Promise<Result>): Promise<Result> {
    const giveUpAtMs = performance.now() + 2 * this.timeoutMs;
    for (let retries = 0; !this.isClosed; retries++) {
      try {
        // Closing must win: the client does not tell a read that it cancelled from one that is complete.
        const bounded = from(attempt()).pipe(
          timeout(this.timeoutMs + TIMER_MARGIN_MS),
          takeUntil(this.closing),
        );
        const result = await firstValueFrom(bounded);
        this.hasAnswered = true;
        return result;
      } catch (error) {
        const final = finalAnswer(stream, error);
        if (final) throw final;
        if (this.isClosed) break;
        if (retries === RETRY_DELAYS_MS.length || performance.now() >= giveUpAtMs) {
          const reason = explain(error);
          if (this.hasAnswered) this.log.error({ stream, reason, error }, 'the event store is not answering');
          throw storeUnavailable(new Fault(reason));
        }
        await sleep(RETRY_DELAYS_MS[retries]);
      }
    }
    throw storeUnavailable(new Fault('The connection has been closed.'));
  }
}
