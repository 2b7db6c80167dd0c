import { Injectable } from '@nestjs/common';
import { chunk, difference, sortBy, uniq, uniqBy } from 'es-toolkit';
import { Any } from 'typeorm';
import { runsOf } from '#audit';
import { bindingsWithRivals } from '#bindings';
import { EventLog, type Recorded, type Sql } from '#event-log';
import { PrincipalRow, TokenRow } from '#identity';
import { Fault, type Instant } from '#kernel';
import { currentWithText, lineagesOf, MergeRow } from '#memory';
import type { GrantCarried } from '#sharing';
import { coveredBy, type Cover } from './events.js';
import { LISTED } from './report.js';
import type { Facts, Link } from './undoing/docket.js';

const PAGE_ROWS = 2000;

async function inPages<Key, Row>(keys: Key[], load: (page: Key[]) => Promise<Row[]>): Promise<Row[]> {
  const pages: Row[][] = [];
  for (const page of chunk(keys, PAGE_ROWS)) pages.push(await load(page));
  return pages.flat();
}

const ofKind = (events: Recorded[], ...prefixes: string[]): Recorded[] =>
  events.filter(({ type }) => prefixes.some((prefix) => type.startsWith(prefix)));

/** No decision needs it, and there may be gigabytes of it. */
const withoutMemoryText = (event: Recorded): Recorded =>
  /^(memory|recap|article)\./.test(event.type) ? { ...event, text: undefined } : event;

const subjectsOf = (events: Recorded[]): string[] => uniq(events.map(({ subject }) => subject));

const inOrder = (events: Recorded[]): Recorded[] =>
  sortBy(
    uniqBy(events, ({ revision }) => revision),
    ['revision'],
  );

/** Reads what a quarantine decides from, in bulk. It judges no access. */
@Injectable()
export class Evidence {
  constructor(private readonly log: EventLog) {}

  /** Oldest first. */
  eventsAt(sql: Sql, revisions: number[]): Promise<Recorded[]> {
    const ascending = uniq(revisions).sort((a, b) => a - b);
    return inPages(ascending, async (page) => {
      const events = await this.log.ledger.readRuns(runsOf(page), sql);
      if (events.length !== page.length)
        throw new Fault(`The log lacks events from revision ${page[0]} on. Run: engram verify`);
      return events.map(withoutMemoryText);
    });
  }

  /** The token, the tokens that it minted and all those of the accounts that it made, and so on, with their events. */
  async follow(
    sql: Sql,
    token: TokenRow,
    since?: Instant,
  ): Promise<{ tokens: TokenRow[]; targets: Recorded[] }> {
    const tokens = new Map<string, TokenRow>();
    const rounds: Recorded[][] = [];
    for (let fresh = [token]; fresh.length > 0;) {
      for (const each of fresh) tokens.set(each.id, each);
      const events = await this.causedBy(
        sql,
        fresh.map(({ id }) => id),
        since,
      );
      rounds.push(events);
      const minted = await sql.find(TokenRow, {
        where: [
          { id: Any(subjectsOf(ofKind(events, 'token.issued', 'token.reinstated'))) },
          { principal_id: Any(subjectsOf(ofKind(events, 'principal.created'))) },
        ],
        order: { revision: 'ASC' },
      });
      fresh = minted.filter(({ id }) => !tokens.has(id));
    }
    return { tokens: [...tokens.values()], targets: inOrder(rounds.flat()) };
  }

  /** A request has passed only the ledger's barrier. Never call this under a lock. */
  async barrier(): Promise<void> {
    await this.log.channels.barrier();
  }

  /** Their events in the stream `channels`. There may be millions, so it reads the first of each type and counts the rest. */
  async inChannels(
    sql: Sql,
    { credentials, since }: Cover,
  ): Promise<{ first: Recorded[]; unread: Record<string, number> }> {
    const types = await sql.query<{ type: string; total: number; revisions: number[] }[]>(
      `SELECT type, count(*) AS total, to_json((array_agg(revision ORDER BY revision))[1:${LISTED}]) AS revisions
       FROM channel_writes WHERE credential = ANY($1) AND recorded_at >= $2 GROUP BY type`,
      [credentials, since ?? '-infinity'],
    );
    const ascending = types.flatMap(({ revisions }) => revisions).sort((a, b) => a - b);
    return {
      first: await this.log.channels.readRuns(runsOf(ascending), sql),
      unread: Object.fromEntries(types.map(({ type, total, revisions }) => [type, total - revisions.length])),
    };
  }

  /** The present state of what these events concern, and all else that has happened to it. */
  async around(sql: Sql, targets: Recorded[]): Promise<Facts & { history: Recorded[] }> {
    const carriedTo = ofKind(targets, 'grant.carried').map(
      ({ data }) => (data as GrantCarried['data']).memory_id,
    );
    const versions = await inPages([...subjectsOf(ofKind(targets, 'memory.')), ...carriedTo], (ids) =>
      lineagesOf(sql, ids),
    );
    const memories = new Map(versions.map((version) => [version.id, version]));

    const indexed = await inPages(uniq([...subjectsOf(targets), ...memories.keys()]), (subjects) =>
      sql.query<{ revision: number }[]>('SELECT revision FROM subject_events WHERE subject = ANY($1)', [
        subjects,
      ]),
    );
    const revisionsOf = (rows: { revision: number }[]): number[] => rows.map(({ revision }) => revision);
    const others = await this.eventsAt(
      sql,
      difference(revisionsOf([...indexed, ...versions]), revisionsOf(targets)),
    );
    // An accepted item shares its id with the receiver's memory, which is no concern of the item's author.
    const concerned = others.filter(
      ({ type, subject }) => !type.startsWith('memory.') || memories.has(subject),
    );
    const history = inOrder([...targets, ...concerned]);

    const retired = versions.filter(({ status }) => status !== 'current');
    const items = await inPages(subjectsOf(ofKind(history, 'recap.item_')), (ids) =>
      sql.query<{ id: string; recap_id: string; receiver_id: string; erased: boolean }[]>(
        `SELECT item.id, recap_id, receiver_id, text IS NULL AS erased
         FROM recap_items item JOIN recaps ON recaps.id = recap_id WHERE item.id = ANY($1)`,
        [ids],
      ),
    );
    const principals = await sql.findBy(PrincipalRow, { id: Any(subjectsOf(ofKind(targets, 'principal.'))) });
    const bindings = await bindingsWithRivals(sql, subjectsOf(ofKind(targets, 'binding.')));
    const linked = uniq(ofKind(targets, 'channel.unbound').map(({ data }) => (data as Link).project_id));
    return {
      history,
      links: await inPages(linked, (ids) =>
        sql.query<Link[]>(
          'SELECT project_id, relay, channel_id FROM channel_links WHERE project_id = ANY($1)',
          [ids],
        ),
      ),
      bindings: new Map(bindings.map((binding) => [binding.id, binding])),
      memories,
      twins: await inPages(uniq(retired.flatMap(({ content_hash }) => content_hash ?? [])), (hashes) =>
        currentWithText(sql, hashes),
      ),
      principals: new Map(principals.map((principal) => [principal.id, principal])),
      merges: await sql.findBy(MergeRow, {
        owner_id: Any(uniq(ofKind(targets, 'entities.').map(({ owner }) => owner))),
      }),
      items: new Map(items.map((item) => [item.id, item])),
    };
  }

  private async causedBy(sql: Sql, credentials: string[], since?: Instant): Promise<Recorded[]> {
    const [{ revisions }] = await sql.query<{ revisions: number[] | null }[]>(
      `SELECT json_agg(revision) AS revisions FROM (
         SELECT generate_series(first_revision, first_revision + size - 1) AS revision
         FROM commits WHERE credential = ANY($1) AND recorded_at >= $2
         UNION ALL
         SELECT revision FROM caused_events WHERE credential = ANY($1) AND recorded_at >= $2) found`,
      [credentials, since ?? '-infinity'],
    );
    return (await this.eventsAt(sql, revisions ?? [])).filter(coveredBy({ credentials, since }));
  }
}
