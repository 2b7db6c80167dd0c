import type { MigrationInterface, QueryRunner } from 'typeorm';
import type { Sql } from '#event-log';

/**
 * Keyed by the hash of the text, so that a revision keeps the vectors of what it left alone, and by lineage, so that
 * no article's vectors tell of another's. A NULL vector marks a text that the model refused.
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

/** The passages of newest revisions that have no vector of the model in `$1`, or with NULL, of any model. */
export const UNEMBEDDED = `FROM articles a JOIN passages p ON p.article_id = a.head_id WHERE NOT EXISTS (
  SELECT 1 FROM passage_vectors v WHERE v.lineage_id = a.id AND v.text_hash = p.text_hash AND (model = $1 OR $1::text IS NULL))`;

/** An article that was erased meanwhile gets none. The row lock makes an erasure wait its turn. */
export async function storePassageVectors(
  sql: Sql,
  lineageId: string,
  model: string,
  vectors: { text_hash: string; packed?: Uint8Array }[],
): Promise<void> {
  const rows = vectors.map(({ text_hash, packed }) => ({
    text_hash,
    hex: packed && Buffer.from(packed).toString('hex'),
  }));
  await sql.query(
    `INSERT INTO passage_vectors
     SELECT id, $2, text_hash, decode(hex, 'hex') FROM articles, jsonb_to_recordset($3::jsonb) AS v (text_hash text, hex text)
     WHERE id = $1 AND NOT erased FOR SHARE OF articles
     ON CONFLICT DO NOTHING`,
    [lineageId, model, JSON.stringify(rows)],
  );
}

/** Those of other models, and those that were made of a whole passage before a credential was found in it. */
export async function dropUnusedVectors(sql: Sql, model: string): Promise<void> {
  await sql.query('DELETE FROM passage_vectors WHERE model <> $1', [model]);
  await sql.query(
    `DELETE FROM passage_vectors v WHERE NOT EXISTS (
       SELECT 1 FROM article_revisions r JOIN passages p ON p.article_id = r.id
       WHERE r.lineage_id = v.lineage_id AND p.text_hash = v.text_hash)`,
  );
}
