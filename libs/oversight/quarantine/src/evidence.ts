import { Injectable } from '@nestjs/common';
import { difference, sortBy, uniq, uniqBy } from 'es-toolkit';
import { channelWritesBy, revisionsWrittenBy, runsOf } from '#audit';
import {
  EventLog,
  inPages,
  subjectsOf,
  type Kept,
  type Recorded,
  type Ruling,
  type Sql,
  type UndoRequest,
} from '#event-log';
import { tokensStemmingFrom, type SuspectToken } from '#identity';
import { Fault, idsOf, type Instant } from '#kernel';
import { coveredBy, type Cover } from './events.js';
import { LISTED } from './report.js';

const revisionsOf = (rows: { revision: number }[]): number[] => rows.map(({ revision }) => revision);

const inOrder = (events: Recorded[]): Recorded[] =>
  sortBy(
    uniqBy(events, ({ revision }) => revision),
    ['revision'],
  );

/** Reads in bulk what a quarantine decides from, and puts it before the undoers. It judges no access. */
@Injectable()
export class Evidence {
  constructor(private readonly log: EventLog) {}

  /** The ledger's events at these revisions, oldest first. */
  eventsAt(sql: Sql, revisions: number[]): Promise<Recorded[]> {
    const ascending = uniq(revisions).sort((a, b) => a - b);
    return inPages(ascending, async (page) => {
      const events = await this.log.ledger.readRuns(runsOf(page), sql);
      if (events.length !== page.length)
        throw new Fault(`The log lacks events from revision ${page[0]} on. Run: engram verify`);
      return events.map((event) =>
        this.log.treatments.undoerOf(event)?.ignoresText ? { ...event, text: undefined } : event,
      );
    });
  }

  /** The token, the tokens that it minted and all those of the accounts that it made, and so on, with their events. */
  async follow(
    sql: Sql,
    token: SuspectToken,
    since?: Instant,
  ): Promise<{ tokens: SuspectToken[]; targets: Recorded[] }> {
    const tokens = new Map<string, SuspectToken>();
    const rounds: Recorded[][] = [];
    for (let fresh = [token]; fresh.length > 0;) {
      for (const each of fresh) tokens.set(each.id, each);
      const events = await this.causedBy(sql, { credentials: idsOf(fresh), since });
      rounds.push(events);
      fresh = (await tokensStemmingFrom(sql, events)).filter(({ id }) => !tokens.has(id));
    }
    return { tokens: [...tokens.values()], targets: inOrder(rounds.flat()) };
  }

  /** Brings the stream `channels` up to date, since a request has waited only for the ledger. Never call this under a lock. */
  async awaitChannels(): Promise<void> {
    await this.log.channels.barrier();
  }

  /** The covered events in the stream `channels`, which are all kept. There may be millions, so most are only counted. */
  async keptInChannels(
    sql: Sql,
    { credentials, since }: Cover,
  ): Promise<{ listed: Kept[]; unread: Record<string, number> }> {
    const types = await channelWritesBy(sql, credentials, since, LISTED);
    const ascending = types.flatMap(({ revisions }) => revisions).sort((a, b) => a - b);
    const first = await this.log.channels.readRuns(runsOf(ascending), sql);
    return {
      listed: first.map((event) => this.log.treatments.keptByDefault(event)),
      unread: Object.fromEntries(types.map(({ type, total, revisions }) => [type, total - revisions.length])),
    };
  }

  /** Loads the present state of what the targets concern and all else that has happened to it, and has the undoers decide. */
  async rule(sql: Sql, request: Omit<UndoRequest, 'history'>): Promise<Ruling> {
    const { targets } = request;
    const facts = await this.log.treatments.loadFacts(sql, targets);
    const relatives = [...facts].flatMap(([source, loaded]) => source.relatives?.(loaded) ?? []);
    const indexed = await inPages(
      uniq([...subjectsOf(targets), ...relatives.map(({ id }) => id)]),
      (subjects) =>
        sql.query<{ revision: number }[]>('SELECT revision FROM subject_events WHERE subject = ANY($1)', [
          subjects,
        ]),
    );
    const others = await this.eventsAt(
      sql,
      difference(revisionsOf([...indexed, ...relatives]), revisionsOf(targets)),
    );
    return this.log.treatments.rule({ ...request, history: inOrder([...targets, ...others]) }, facts);
  }

  /** What the credentials wrote, and what the system wrote because of them. */
  private async causedBy(sql: Sql, cover: Cover): Promise<Recorded[]> {
    const { credentials, since } = cover;
    const written = await revisionsWrittenBy(sql, credentials, since);
    const caused = await sql.query<{ revision: number }[]>(
      'SELECT revision FROM caused_events WHERE credential = ANY($1) AND recorded_at >= $2',
      [credentials, since ?? '-infinity'],
    );
    return (await this.eventsAt(sql, [...written, ...revisionsOf(caused)])).filter(coveredBy(cover));
  }
}
