import { trimEnd, trimStart } from 'es-toolkit';
import { fold, normalize } from '#ranking';

const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/gu;
const NO_WORD = /[^\p{L}\p{N}\p{M}]+/gu;
const OPENING = [...`"'\`*_([“„«‹¿¡「`];
const CLOSING = [...`"'\`*_)]“”»›.,;:!?。、」`];

export const visible = (text: string): string => normalize(text).replace(INVISIBLE, '');

/**
 * What two texts share if they are the same but for case, spacing, Unicode form and the punctuation around words.
 * Signs and the punctuation inside a word stay, since -5 is not 5 and C++ is not C#.
 */
export function gistOf(text: string): string {
  const words = visible(text).toLowerCase().split(/\s+/);
  const bare = words.map((word) => trimEnd(trimStart(word, OPENING), CLOSING)).filter(Boolean);
  return bare.length > 0 ? bare.join(' ') : text;
}

/** Only its words, without case or accents, and each between spaces. One such text is found in another as whole words. */
export const spaced = (text: string): string =>
  ` ${fold(visible(text)).replace(UNSPACED, ' $& ')} `.replace(NO_WORD, ' ');

export const wordsIn = (spacedText: string): string[] => spacedText.split(' ').filter(Boolean);
