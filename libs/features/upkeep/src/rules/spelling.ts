const LONG_WORD = /\p{Lu}?\p{Ll}{5,}/gu;
/** Shorter words that are one letter apart are too often two names: Marian, Marin. */
const MIN_LETTERS_TO_DROP_ONE = 7;

/**
 * The name, in lower case, with one slip inside a long word: a letter dropped, or two neighbours swapped. Digits,
 * symbols and a word's first and last letters are never touched, and no letter is put for another.
 */
export function slipsOf(name: string): string[] {
  const slips: string[] = [];
  for (const { 0: word, index } of name.matchAll(LONG_WORD)) {
    const last = index + word.length - 1;
    for (let at = index + 1; at < last; at++) {
      const head = name.slice(0, at);
      if (word.length >= MIN_LETTERS_TO_DROP_ONE) slips.push(head + name.slice(at + 1));
      if (at + 1 < last && name[at] !== name[at + 1])
        slips.push(head + name[at + 1] + name[at] + name.slice(at + 2));
    }
  }
  return slips.map((slip) => slip.toLowerCase());
}

export const areOneSlipApart = (a: string, b: string): boolean =>
  slipsOf(a).includes(b.toLowerCase()) || slipsOf(b).includes(a.toLowerCase());
