import { canonical, stemOf, wordsOf } from '#ranking';

/** Case can tell units (Mb, MB), short names (US) and anything with a digit or a symbol apart. */
const CASE_IS_STYLE = /^(?:\p{L}{4,}|\p{Lu}?\p{Ll}{2})$/u;
const PLAIN_OPENER = /^\p{Lu}\p{Ll}+$/u;
const CLOSING_MARK = /(?<=[\p{L}\p{N}])[.,;!](?=\s|$)/gu;

/**
 * Equal for texts that differ only in case, spacing, closing marks, "the", or a known spelling of one name. Every
 * other word, figure and symbol counts, and so does their order.
 */
export const wordingOf = (content: string): string =>
  content
    .normalize()
    .replace(CLOSING_MARK, '')
    .trim()
    .split(/\s+/)
    .map((word, at) =>
      CASE_IS_STYLE.test(word) || (at === 0 && PLAIN_OPENER.test(word))
        ? canonical(word.toLowerCase())
        : word,
    )
    .filter((word) => word !== 'the')
    .join(' ');

/** Equal for queries that look for the same terms. */
export function gistOf(query: string): string {
  const stems = wordsOf(query)
    .filter(({ isStopWord }) => !isStopWord)
    .map(({ key }) => stemOf(key));
  return [...new Set(stems)].sort().join(' ');
}
