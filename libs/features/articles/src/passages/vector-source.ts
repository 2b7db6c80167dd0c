import { Injectable } from '@nestjs/common';
import type { MigrationInterface, QueryRunner } from 'typeorm';
import { VectorWriter, type Batch, type Embeddable, type VectorSource } from '#embeddings';
import type { Sql } from '#event-log';
import { articlesProjection } from '../projection.js';

/** Few, since passages are long and memories wait for the same model. */
const BATCH_PASSAGES = 16;

/**
 * Vectors are keyed by the hash of the text, so that a revision keeps those of the passages that it left alone. They
 * are keyed by lineage too, so that nobody can learn that another article holds the same text.
 * A NULL vector marks a text that the model refused.
 */
export class CreatePassageVectors implements MigrationInterface {
  readonly name = 'CreatePassageVectors1798156800003';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE passage_vectors (
        lineage_id text NOT NULL,
        model text NOT NULL,
        text_hash text NOT NULL,
        vector bytea,
        PRIMARY KEY (lineage_id, model, text_hash)
      )`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE passage_vectors');
  }
}

/** The passages of newest revisions that have no vector of the model `$1`, or of any model if that is NULL. */
export const UNEMBEDDED = `FROM articles a JOIN passages p ON p.article_id = a.head_id WHERE NOT EXISTS (
  SELECT 1 FROM passage_vectors v WHERE v.lineage_id = a.id AND v.text_hash = p.text_hash AND (model = $1 OR $1::text IS NULL))`;

@Injectable()
export class PassageVectors implements VectorSource {
  readonly name = 'passage vectors';
  readonly projection = articlesProjection;

  constructor(writer: VectorWriter) {
    writer.sources.push(this);
  }

  async *nextRound(sql: Sql, model: string): AsyncIterable<Batch> {
    const lineages = await sql.query<{ id: string }[]>(
      `SELECT min(a.id) AS id ${UNEMBEDDED} GROUP BY a.owner_id`,
      [model],
    );
    for (const { id } of lineages) {
      const texts = await sql.query<(Embeddable & { text_hash: string })[]>(
        `SELECT text_hash, coalesce(redacted, concat_ws(E'\\n', title, content)) AS text, redacted IS NOT NULL AS sensitive
         ${UNEMBEDDED} AND a.id = $2 LIMIT ${BATCH_PASSAGES}`,
        [model, id],
      );
      // An article that was erased while it was being embedded gets no vectors. The row lock makes an erasure wait.
      const store: Batch['store'] = (vectors) =>
        sql.query(
          `INSERT INTO passage_vectors
           SELECT id, $2, text_hash, decode(hex, 'hex') FROM articles, jsonb_to_recordset($3::jsonb) AS v (text_hash text, hex text)
           WHERE id = $1 AND NOT erased FOR SHARE OF articles
           ON CONFLICT DO NOTHING`,
          [id, model, JSON.stringify(texts.map(({ text_hash }, at) => ({ text_hash, hex: vectors[at] })))],
        );
      yield { texts, store };
    }
  }

  /** Deletes other models' vectors, and those that were made of a whole passage before a credential was found in it. */
  async prune(sql: Sql, model: string): Promise<void> {
    await sql.query('DELETE FROM passage_vectors WHERE model <> $1', [model]);
    await sql.query(
      `DELETE FROM passage_vectors v WHERE NOT EXISTS (
         SELECT 1 FROM article_revisions r JOIN passages p ON p.article_id = r.id
         WHERE r.lineage_id = v.lineage_id AND p.text_hash = v.text_hash)`,
    );
  }
}
