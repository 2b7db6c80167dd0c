import { partition } from 'es-toolkit';
import { credentialsIn } from '#credentials';
import { Needles } from './needles.js';
import { gistOf, spaced, wordsIn } from './spelling.js';

/** A memory or a passage. `reasons` are those given for its changes. */
export interface Written {
  id: string;
  content?: string;
  title?: string;
  features?: string;
  reasons?: string[];
}

export const wholeOf = ({ title, content, reasons = [] }: Omit<Written, 'id'>): string =>
  [title && `${title}:`, content, ...reasons].filter(Boolean).join('\n');

/** Fewer words than this turn up by chance: "removed", "see above". */
const QUOTE_WORDS = 3;
const CODE_CHARACTERS = 6;
/** Card, account and phone numbers, however they are grouped. */
const LONG_NUMBER = /\d(?:[ .-]?\d){6,}/g;
const DATE = /^\d{4}-\d\d-\d\d/;

/** Letters and digits take turns in it, as in a generated password and unlike in "postgres16". */
const isScrambled = (word: string): boolean =>
  word.length >= 8 && /[a-z]\d+[a-z]+\d|\d[a-z]+\d+[a-z]/.test(word.slice(0, 64));

const squeezed = (spacedText: string): string => spacedText.replaceAll(' ', '');

const isCode = (spacedText: string): boolean =>
  /\d/.test(spacedText) && squeezed(spacedText).length >= CODE_CHARACTERS;

/** Recognises the texts that are being erased, and the credentials and codes in them, inside other texts. */
export class Secret {
  /** Whether it holds a credential or a code. Without one, any of its words may be the secret. */
  readonly isPinpointed: boolean;
  private readonly gists: Set<string>;
  private readonly wordings: Set<string>;
  private readonly codeList: string;
  private readonly codes: Needles;
  private readonly quotes: Needles;
  private readonly shortQuotes: Needles;

  constructor(texts: Omit<Written, 'id'>[]) {
    const contents = texts.flatMap(({ content }) => content ?? []);
    const wholes = texts.map(wholeOf);
    this.gists = new Set(contents.map(gistOf));
    this.wordings = new Set(contents.map(spaced));

    const [coded, worded] = partition(wholes.flatMap(credentialsIn).map(spaced), isCode);
    const numbers = wholes
      .flatMap((text) => text.match(LONG_NUMBER) ?? [])
      .filter((each) => !DATE.test(each));
    const scrambled = wholes.flatMap((text) => wordsIn(spaced(text))).filter(isScrambled);
    const codes = [...coded, ...numbers.map(spaced), ...scrambled].map(squeezed);
    const phrases = [...this.wordings, ...worded].filter((phrase) => phrase !== ' ');
    const [quotes, shortQuotes] = partition(phrases, (phrase) => wordsIn(phrase).length >= QUOTE_WORDS);

    this.isPinpointed = codes.length + worded.length > 0;
    this.codeList = codes.join(' ');
    this.codes = new Needles(codes);
    this.quotes = new Needles(quotes);
    this.shortQuotes = new Needles(shortQuotes);
  }

  isSameAs(content: string): boolean {
    return this.wordings.has(spaced(content)) && this.gists.has(gistOf(content));
  }

  /** The text quotes it, or has one of its codes, even glued to something else as in `-pCode`. */
  isSurelyIn(text: string): boolean {
    return this.isAmong(spaced(text));
  }

  /** As `isSurelyIn`, or it is so short that the text may have its words by chance. */
  mayBeIn(text: string): boolean {
    const words = spaced(text);
    return this.isAmong(words) || this.shortQuotes.areIn(words);
  }

  /** One of the text's words is a piece of one of its codes. */
  isPartlyIn(text: string): boolean {
    return wordsIn(spaced(text)).some((word) => isCode(word) && this.codeList.includes(word));
  }

  private isAmong(words: string): boolean {
    return this.quotes.areIn(words) || this.codes.areIn(squeezed(words));
  }
}
