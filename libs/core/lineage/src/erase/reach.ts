import { queryRecords } from '#event-log';
import type { Status } from '#memory';
import type { Entity } from '#ranking';
import type { Scene } from '#verbs';
import type { Written } from './secret.js';

export interface Version extends Written {
  status: Status;
  article_id?: string;
}

export interface RecapItem extends Written {
  recap_id: string;
  author_id: string;
  receiver_id: string;
  status: string;
  evidence?: string[];
  /** The receiver's memory, once accepted. */
  memory_id?: string;
}

export interface Merge {
  id: string;
  entity: Entity;
  target: Entity;
}

/** For a query over `memories m`: the reasons given for its changes. Only a changed memory has past states. */
export const REASONS = `array_remove(ARRAY[m.reason] || CASE WHEN m.changed_revision > m.revision
  THEN array(SELECT reason FROM past_states WHERE past_states.id = m.id) END, NULL) AS reasons`;

const VERSION = `m.id, m.status, m.content, m.title, m.source_agent, m.features, m.article_id, ${REASONS}`;

/** In the two halves that have an index. */
const inLineage = (id: string): string => `(m.id = ${id} OR m.lineage_id = ${id} AND m.lineage_id <> m.id)`;

/** Every version of these memories, oldest first. */
export const versionsOf = ({ sql }: Scene, ids: string[]): Promise<Version[]> =>
  queryRecords(
    sql,
    `SELECT ${VERSION} FROM (SELECT DISTINCT lineage_id FROM memories WHERE id = ANY($1)) roots
     JOIN memories m ON ${inLineage('roots.lineage_id')} ORDER BY m.revision`,
    [ids],
  );

/** These versions of the caller's, and in turn every version of each own memory that was accepted from a recap of their text. */
export const withDerived = ({ sql, actor }: Scene, versions: { id: string }[]): Promise<Version[]> =>
  queryRecords(
    sql,
    `WITH RECURSIVE accepted AS (
       SELECT item.evidence, item.text->>'content' AS content, item.text->>'title' AS title, copy.lineage_id
       FROM recaps JOIN recap_items item ON item.recap_id = recaps.id JOIN memories copy ON copy.id = item.memory_id
       WHERE author_id = $1 AND receiver_id = $1),
     reached AS (
       SELECT id, content, title FROM memories WHERE id = ANY($2)
       UNION
       SELECT m.id, m.content, m.title FROM reached
         JOIN accepted ON reached.id = ANY(accepted.evidence)
           OR reached.content = accepted.content AND (reached.title = accepted.title) IS NOT FALSE
         JOIN memories m ON ${inLineage('accepted.lineage_id')})
     SELECT ${VERSION} FROM reached JOIN memories m USING (id) ORDER BY m.revision`,
    [actor.id, versions.map(({ id }) => id)],
  );

/** The recap items that the caller wrote, and those that became one of these memories, unless they are erased. */
export const recapItemsOf = ({ sql, actor }: Scene, memories: Version[]): Promise<RecapItem[]> =>
  queryRecords(
    sql,
    `SELECT item.id, recap_id, author_id, receiver_id, status, evidence, memory_id,
       text->>'content' AS content, text->>'title' AS title
     FROM recap_items item JOIN recaps ON recaps.id = recap_id
     WHERE text IS NOT NULL AND (author_id = $1 OR receiver_id = $1 AND memory_id = ANY($2)) ORDER BY item.revision`,
    [actor.id, memories.map(({ id }) => id)],
  );

export const mergesOf = ({ sql, actor }: Scene): Promise<Merge[]> =>
  sql.query('SELECT id, entity, target FROM entity_merges WHERE owner_id = $1 ORDER BY revision', [actor.id]);
