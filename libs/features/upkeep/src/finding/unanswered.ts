import { setImmediate as nextTurn } from 'node:timers/promises';
import { chunk } from 'es-toolkit';
import { latestQueries } from '#usage';
import { findingId, topicOf, type Finding, type Inquiry } from '../findings.js';
import { gistOf } from '../rules/wording.js';

const LATEST_QUERIES = 5000;
const QUERIES_A_TURN = 250;
/** A longer one is a pasted prompt rather than a question. */
const MAX_QUERY_CHARACTERS = 300;

export const topicOfQuery = (query: string): string => topicOf('unanswered', [gistOf(query)]);

/** A question stops being unanswered once a later asking finds something. Only an owner token sees those of other tokens. */
export async function findUnanswered({ scene }: Inquiry, only?: string): Promise<Finding[]> {
  const recalls = await latestQueries(
    scene,
    { queries: LATEST_QUERIES, characters: MAX_QUERY_CHARACTERS },
    only,
  );
  const open = new Map<string, NonNullable<Finding['asked']>>();
  for (const part of chunk(recalls, QUERIES_A_TURN)) {
    for (const { id, query, answered } of part) {
      const topic = topicOfQuery(query);
      const earlier = open.get(topic);
      if (answered) open.delete(topic);
      else if (earlier) earlier.times++;
      else open.set(topic, { recallId: id, query, times: 1 });
    }
    await nextTurn();
  }
  return [...open]
    .sort(([, a], [, b]) => b.times - a.times)
    .map(([topic, asked]) => ({
      id: findingId('unanswered', [asked.recallId]),
      kind: 'unanswered',
      topic,
      detail: `A recall found nothing for this, ${asked.times === 1 ? 'once' : `${asked.times} times`}.`,
      memoryIds: [],
      asked,
    }));
}
