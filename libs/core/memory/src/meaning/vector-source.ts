import { Injectable } from '@nestjs/common';
import { DETECTOR_VERSION } from '#credentials';
import { VectorWriter, type Batch, type Embeddable, type VectorSource } from '#embeddings';
import { queryRecords, type Sql } from '#event-log';
import { PRINCIPALS } from '#identity';
import { redactedText } from '../features.js';
import { memoryProjection } from '../projection.js';
import { gaps, waiting } from './vector-cache.js';

const BATCH_MEMORIES = 64;

interface Unembedded {
  owner_id: string;
  revision: number;
  title?: string;
  content: string;
  sensitive: boolean;
}

const select = (sql: Sql, from: string, parameters: string[]): Promise<Unembedded[]> =>
  queryRecords(
    sql,
    `SELECT owner_id, revision, title, content, sensitive ${from} LIMIT ${BATCH_MEMORIES}`,
    parameters,
  );

function embeddable(memory: Unembedded): Embeddable {
  const { title, content } = (memory.sensitive && redactedText(memory)) || memory;
  return { text: title ? `${title}\n${content}` : content, sensitive: memory.sensitive };
}

function batchOf(sql: Sql, ownerId: string, model: string, memories: Unembedded[]): Batch {
  const revisions = memories.map(({ revision }) => revision);
  return {
    texts: memories.map(embeddable),
    // A memory that was erased while it was being embedded gets no vector. The row lock makes an erasure wait.
    store: (vectors) =>
      sql.query(
        `INSERT INTO vectors
         SELECT owner_id, $2, revision, decode(hex, 'hex'), CASE WHEN sensitive THEN ${DETECTOR_VERSION} END
         FROM memories JOIN jsonb_to_recordset($3::jsonb) AS v (at bigint, hex text) ON at = revision
         WHERE owner_id = $1 AND revision = ANY($4::bigint[]) AND content IS NOT NULL FOR SHARE OF memories
         ON CONFLICT DO NOTHING`,
        [
          ownerId,
          model,
          JSON.stringify(revisions.map((at, place) => ({ at, hex: vectors[place] }))),
          revisions,
        ],
      ),
  };
}

@Injectable()
export class MemoryVectors implements VectorSource {
  readonly name = 'vectors';
  readonly projection = memoryProjection;

  constructor(writer: VectorWriter) {
    writer.sources.push(this);
  }

  async *nextRound(sql: Sql, model: string, isFirstPass: boolean): AsyncIterable<Batch> {
    const owners = await sql.query<{ id: string }[]>(
      `SELECT p.id FROM ${PRINCIPALS} p, LATERAL (SELECT 1 ${waiting('p.id', 'model = $1')} ORDER BY revision LIMIT 1) first`,
      [model],
    );
    for (const { id } of owners)
      yield batchOf(
        sql,
        id,
        model,
        await select(sql, `${waiting('$1', 'model = $2')} ORDER BY revision`, [id, model]),
      );
    // Only a rebuild leaves gaps, so they are looked for once after each start.
    if (owners.length > 0 || !isFirstPass) return;
    for (const memory of await select(sql, gaps('model = $1'), [model]))
      yield batchOf(sql, memory.owner_id, model, [memory]);
  }

  async prune(sql: Sql, model: string): Promise<void> {
    await sql.query('DELETE FROM vectors WHERE model <> $1', [model]);
  }
}
