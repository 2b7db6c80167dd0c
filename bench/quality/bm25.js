import { meanBy, sumBy } from 'es-toolkit';
import { stemmer } from 'stemmer';

const K1 = 1.2;
const B = 0.75;

// Lucene's English list, then the words that frame a question: they are rare in statements and would mislead BM25.
const STOP_WORDS = new Set(
  `a an and are as at be but by for if in into is it no not of on or such
   that the their then there these they this to was will with
   what when where which who whom whose why how do does did has have had were been would should could can
   i me my we us our you your he him his she her them its from about`.split(/\s+/),
);

export const termsOf = (text) =>
  (
    text
      .toLowerCase()
      .replace(/['’]s\b/g, '')
      .match(/[\p{L}\p{N}]+/gu) ?? []
  )
    .filter((word) => !STOP_WORDS.has(word))
    .map((word) => stemmer(word));

function frequencies(terms) {
  const counts = new Map();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}

/** Indexes `{ id, content }` documents. Gives a function from a query to its `{ id, score }` matches, best first. */
export function bm25(documents) {
  const indexed = documents.map(({ id, content }) => {
    const terms = termsOf(content);
    return { id, length: terms.length, counts: frequencies(terms) };
  });
  const averageLength = meanBy(indexed, ({ length }) => length);
  const holders = frequencies(indexed.flatMap(({ counts }) => [...counts.keys()]));
  const rarity = (term) =>
    Math.log(1 + (indexed.length - holders.get(term) + 0.5) / (holders.get(term) + 0.5));

  const weight = (term, { counts, length }) => {
    const count = counts.get(term);
    return count
      ? (rarity(term) * count * (K1 + 1)) / (count + K1 * (1 - B + (B * length) / averageLength))
      : 0;
  };

  return (query) => {
    const terms = termsOf(query);
    return indexed
      .map((document) => ({ id: document.id, score: sumBy(terms, (term) => weight(term, document)) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score);
  };
}
