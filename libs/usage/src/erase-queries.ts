import { Injectable } from '@nestjs/common';
import { CommandHandler } from '@nestjs/cqrs';
import { escapeRegExp } from 'es-toolkit';
import { EventLog, textErased, type Sql } from '#event-log';
import { authorOf, defineCommand, Time, WriteArgs, Writer, type Call } from '#verbs';
import type { AskedText } from './events.js';
import { UsageRecorder } from './usage-recorder.js';

interface Named {
  id: string;
  name: string;
}

interface RecordedQuery {
  id: string;
  read_at: Date;
  asked: AskedText;
  memory_ids: string[];
}

const queriesOf = (sql: Sql, readerId: string): Promise<RecordedQuery[]> =>
  sql.query('SELECT id, read_at, asked, memory_ids FROM reads WHERE reader_id = $1 AND asked IS NOT NULL', [
    readerId,
  ]);

const fold = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

/** A query concerns a memory if it found it, or names one of the entities, whether or not that resolved at the time. */
function concerning(entities: Named[], memoryIds: string[]): (query: RecordedQuery) => boolean {
  const ids = new Set([...memoryIds, ...entities.map(({ id }) => id)]);
  const names = entities.map(
    ({ name }) => new RegExp(`(?<![a-z0-9])${escapeRegExp(fold(name))}(?![a-z0-9])`),
  );
  return ({ asked: { query = '', entity_ids = [], seed_ids }, memory_ids }) =>
    [...memory_ids, ...entity_ids, ...seed_ids].some((id) => ids.has(id)) ||
    names.some((name) => name.test(fold(query)));
}

/** Erases the text of the caller's recorded queries. That each read happened, and what it returned, stays. */
@Injectable()
export class QueryEraser {
  constructor(
    private readonly log: EventLog,
    private readonly recorder: UsageRecorder,
  ) {}

  eraseAbout(call: Call, entities: Named[], memoryIds: string[]): Promise<void> {
    return this.erase(call, concerning(entities, memoryIds));
  }

  async erase(call: Call, isDoomed: (query: RecordedQuery) => boolean): Promise<void> {
    const readerId = call.scene.actor.id;
    await this.recorder.flushOrRefuse();
    await this.log.usage.commit(async (sql) => {
      const doomed = (await queriesOf(sql, readerId)).filter(isDoomed);
      return {
        events: doomed.map(({ id }) => ({ ...authorOf(call), ...textErased(id, readerId) })),
        result: null,
      };
    });
  }
}

export class ErasedQueries {
  @Time({ about: 'Every query up to this time is erased.' }) erased_until!: string;
}

export const EraseQueries = defineCommand({
  name: 'erase_queries',
  route: 'POST /v1/recalls/erase',
  title: 'Erase my recorded queries',
  description: 'Destroys the text of every query that you have asked. It cannot be undone.',
  authority: 'manage',
  args: WriteArgs,
  answer: ErasedQueries,
});

@CommandHandler(EraseQueries)
export class EraseQueriesHandler {
  constructor(
    private readonly eraser: QueryEraser,
    private readonly writer: Writer,
  ) {}

  async execute(call: Call<WriteArgs>): Promise<ErasedQueries> {
    // A retry under the same key gets the first time again, and so spares later queries.
    const { result: until } = await this.writer.write(call, ({ now }) => ({ events: [], result: now }));
    await this.eraser.erase(call, ({ read_at }) => read_at.toISOString() <= until);
    return { erased_until: until };
  }
}
