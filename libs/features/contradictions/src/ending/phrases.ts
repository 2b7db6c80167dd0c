import { wordsOf } from '#ranking';
import { MONTH, NEGATORS, NUMBER_WORDS, WEEKDAY } from '../judge/lexicon.js';

const MAX_SUBJECT_WORDS = 6;
const MAX_VALUE_WORDS = 3;

const CONTRACTIONS = { "n't": ' not', "'m": ' am', "'re": ' are', "'ve": ' have' };
const UNSAID = /^(?:the|our|now|currently|still)$/;
/** "He", "a customer" and "some users" may be somebody else each time. */
const UNSPECIFIC =
  /^(?:he|she|it|they|you|his|her|its|their|this|these|those|there|an?|another|other|most|\d+)$/;
/** After one of these, what follows is a condition or a description, and is not asserted. */
const OPENS_CLAUSE =
  /\b(?:if|when(?:ever)?|while|once|after|before|until|unless|whether|where|because|that|which|who|whose|what)\b/i;
const INNER_SUBJECT = /(?<!\b(?:of|for|in|on|at|to|and)) (?:the|our|my|an?|i|we|you|he|she|it|they)\b/i;
const TIME = /^(?:today|tonight|tomorrow|yesterday|next|last)$/;

/** One line, with contractions spelled out and no final stop. Signs stay, since "$20" is not "€20". */
export const tidied = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(/[‘’]/g, "'")
    .replaceAll('`', '')
    .replace(/\bcan(?:'t|not)\b/g, 'can not')
    .replace(/n't\b|'(?:m|re|ve)\b/g, (ending) => CONTRACTIONS[ending as keyof typeof CONTRACTIONS])
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[.!]$/, '');

/** Without the words that change nothing in what a phrase says. */
export const wordsIn = (phrase: string): string[] =>
  phrase.split(' ').filter((word) => word !== '' && !UNSAID.test(word.toLowerCase()));

export const keyOf = (phrase: string): string => wordsIn(phrase).join(' ').toLowerCase();

export const areSame = (a: string, b: string): boolean => keyOf(a) === keyOf(b);

const isDay = (word: string): boolean => WEEKDAY.test(word) || MONTH.test(word);

/** A number, a time, a version or a day. */
export const isFigure = (phrase: string): boolean =>
  keyOf(phrase)
    .split(' ')
    .some((word) => /\d/.test(word) || NUMBER_WORDS.has(word) || isDay(word));

export const opensClause = (phrase: string): boolean => OPENS_CLAUSE.test(phrase);

/** A short noun phrase that means the same thing whenever its writer uses it. */
export function isPlainSubject(phrase: string): boolean {
  const words = phrase.toLowerCase().split(' ');
  return (
    words.length <= MAX_SUBJECT_WORDS &&
    !UNSPECIFIC.test(words[0]) &&
    !NUMBER_WORDS.has(words[0]) &&
    !opensClause(phrase) &&
    !INNER_SUBJECT.test(phrase) &&
    !/[,;:]\s|["“]/.test(phrase)
  );
}

/**
 * Whether `value` is another value in the place of `old`, and nothing more. A word beyond that, as in "10:00
 * tomorrow" or "Buildkite for now", limits the change, so the old value may still hold.
 */
export function isOtherValue(value: string, old: string): boolean {
  const [words, oldWords] = [wordsIn(value), wordsIn(old)];
  const belongs = (word: string, at: number): boolean => {
    const lower = word.toLowerCase();
    const isFunctionWord = word === lower && !/^[ap]m$/.test(word) && wordsOf(word)[0]?.isStopWord;
    if (isFunctionWord || NEGATORS.has(lower) || TIME.test(lower) || /[,;:.?]$/.test(word)) return false;
    if (at === 0 || (/^\p{Lu}/u.test(word) && !isDay(lower))) return true;
    return at < oldWords.length && isFigure(word) === isFigure(oldWords[at]) && !lower.endsWith('ly');
  };
  return (
    words.length > 0 &&
    words.length <= MAX_VALUE_WORDS &&
    words.every(belongs) &&
    !` ${keyOf(value)} `.includes(` ${keyOf(old)} `)
  );
}

/** What is left of `phrase` after it has begun with `start`, if it does. */
export function after(phrase: string, start: string): string | undefined {
  const [words, length] = [wordsIn(phrase), wordsIn(start).length];
  return areSame(words.slice(0, length).join(' '), start) ? words.slice(length).join(' ') : undefined;
}

/** What comes before `end` in `phrase`, if it ends so. */
export function before(phrase: string, end: string): string | undefined {
  const words = wordsIn(phrase);
  const cut = Math.max(words.length - wordsIn(end).length, 0);
  return areSame(words.slice(cut).join(' '), end) ? words.slice(0, cut).join(' ') : undefined;
}
