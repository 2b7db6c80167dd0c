import { queryOfRecall } from '#usage';
import { queryRecords } from '#event-log';
import { queriesReadableBy, type Scene } from '#verbs';
import { topicOf, type Kind } from '../findings.js';
import { topicOfQuery } from './unanswered.js';

interface Dismissal {
  id: string;
  kind: Kind;
  memory_ids: string[];
  entity_ids?: string[];
  query?: string;
}

function topicOfDismissal({ kind, memory_ids, entity_ids, query }: Dismissal): string | undefined {
  if (kind === 'unanswered') return query && topicOfQuery(query);
  if (kind === 'duplicate_entities') return entity_ids && topicOf(kind, entity_ids);
  return topicOf(kind, memory_ids);
}

/** The ids of the caller's standing dismissals, by topic. One of a name or a query lapses when that is erased. */
export async function dismissalsOf({ sql, actor }: Scene): Promise<Map<string, string>> {
  const rows = await queryRecords<Dismissal>(
    sql,
    `SELECT id, kind, memory_ids, entity_ids, ${queryOfRecall('recall_id')} AS query
     FROM fixes WHERE owner_id = $1 AND decision = 'dismiss' AND NOT undone
       AND ($2::text IS NULL OR recall_id IS NULL OR credential = $2)`,
    [actor.id, queriesReadableBy(actor)],
  );
  return new Map(
    rows.flatMap((row) => {
      const topic = topicOfDismissal(row);
      return topic ? [[topic, row.id]] : [];
    }),
  );
}
