import { LRUCache } from 'lru-cache';
import { queryRecords, type Sql } from '#event-log';
import { termsIn } from '#ranking';
import { MAX_CLAIM_CHARACTERS } from '../judge/claim.js';
import { Neighbours, type Entry } from './neighbours.js';

const PAGE_ROWS = 2000;
const CACHED_MEMORIES = 300_000;
const ENTRY = `id, revision, scope, task_id, context_id, project_id, status = 'current' AS "isCurrent"`;

interface Fed {
  neighbours: Neighbours;
  writtenUpTo: number;
  changedUpTo: number;
}

/**
 * Keeps each active owner's `Neighbours` level with the read models. It is a cache: the first use fills it.
 * What an article left is not among them: a member who revises one must not retire its owner's memories.
 */
export class NeighbourFeed {
  private readonly owners = new LRUCache<string, Fed>({
    maxSize: CACHED_MEMORIES,
    sizeCalculation: ({ neighbours }) => Math.min(neighbours.size + 1, CACHED_MEMORIES / 2),
  });

  constructor(private readonly sql: Sql) {}

  /** With the memories written up to `writtenUpTo`, as they stand at `revision` or later. */
  async of(ownerId: string, writtenUpTo: number, revision: number): Promise<Neighbours> {
    const fed = this.owners.get(ownerId) ?? {
      neighbours: new Neighbours(),
      writtenUpTo: 0,
      changedUpTo: revision,
    };
    const changed = await queryRecords<Entry>(
      this.sql,
      `SELECT ${ENTRY} FROM memories WHERE owner_id = $1 AND changed_revision > $2 AND changed_revision <> revision`,
      [ownerId, fed.changedUpTo],
    );
    for (const entry of changed) fed.neighbours.update(entry);

    while (fed.writtenUpTo < writtenUpTo) {
      const rows = await queryRecords<Entry & { features?: string }>(
        this.sql,
        `SELECT ${ENTRY}, CASE WHEN length(content) <= ${MAX_CLAIM_CHARACTERS} AND article_id IS NULL THEN features END AS features
         FROM memories WHERE owner_id = $1 AND revision > $2 AND revision <= $3 ORDER BY revision LIMIT ${PAGE_ROWS}`,
        [ownerId, fed.writtenUpTo, writtenUpTo],
      );
      for (const { features, ...entry } of rows) if (features) fed.neighbours.add(entry, termsIn(features));
      fed.writtenUpTo = rows.at(-1)?.revision ?? writtenUpTo;
    }
    this.owners.set(ownerId, { ...fed, changedUpTo: revision });
    return fed.neighbours;
  }
}
