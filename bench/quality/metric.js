import { groupBy, mapValues, meanBy } from 'es-toolkit';

export const TOP = 5;

/** The share of the gold ids that are among the first five. */
export function recallAtTop(ranked, gold) {
  const top = new Set(ranked.slice(0, TOP));
  return meanBy([...new Set(gold)], (id) => Number(top.has(id)));
}

/**
 * Gives a function from the server's memory ids to the set's. Rows that the server merged into one memory each take
 * a place in the ranking, as they do for BM25, so that merging earns nothing.
 */
export function idTranslator(rows, memoryIds) {
  const rowsOf = groupBy([...rows.keys()], (at) => memoryIds[at]);
  return (recalled) =>
    recalled.flatMap((memoryId) => {
      if (!rowsOf[memoryId]) throw new Error(`Recall gave ${memoryId}, which is not in the space asked.`);
      return rowsOf[memoryId].map((at) => rows[at].id);
    });
}

/** Scores `ask`, a function from a question to ranked ids. Recall is in percent, and every question weighs the same. */
export async function score({ questions, unanswerable }, ask) {
  const scored = [];
  for (const question of questions)
    scored.push({ category: question.category, share: recallAtTop(await ask(question), question.gold) });
  let silent = 0;
  for (const question of unanswerable) if (!(await ask(question)).length) silent += 1;

  const percent = (items) => 100 * meanBy(items, ({ share }) => share);
  const categories = groupBy(scored, ({ category }) => category ?? 'none');
  return {
    recall_at_5: percent(scored),
    questions: scored.length,
    categories: mapValues(categories, percent),
    unanswerable: { asked: unanswerable.length, silent },
  };
}
