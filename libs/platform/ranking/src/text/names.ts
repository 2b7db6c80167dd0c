import { CALENDAR_WORDS, NAME_CONNECTORS, SENTENCE_OPENERS, TOOL_NAMES } from './vocabulary.js';
import { canonical, joinKeys, type Word } from './words.js';

export interface Name {
  key: string;
  text: string;
}

export const MAX_NAME_WORDS = 10;
const MAX_NAME_LENGTH = 200;

const CODE_LIKE = /[_@]|::|\p{Ll}\p{Lu}|\p{L}{2}\.\p{L}{2}|\/.*[/.]|^\p{L}.*\d|^\d+\.\d+\.\d|[+#]$/u;
const SERVICE = /-(?:api|service|svc|worker|server|db|cli|app|web)$/;
const SIGIL = /[\s`(]([/#@.]|--)$/;
const COMMIT_HASH = /^(?=.*[a-f])[\da-f]{7,40}$/;

const isCapitalised = (word: Word): boolean => /^\p{Lu}/u.test(word.text);

/** The mark that belongs to a word: `/health`, `#payments`, `.env`, `--force`. */
const sigilOf = (word: Word): string =>
  word.gap.length === 0 || word.gap === ' ' ? '' : (SIGIL.exec(word.gap)?.[1] ?? '');

/** Identifiers, paths, hosts, versions and whatever stands in backticks. */
const isTechnical = (word: Word, next?: Word): boolean =>
  (!/^[A-Z]?[a-z]+$/.test(word.text) &&
    [CODE_LIKE, COMMIT_HASH, SERVICE].some((shape) => shape.test(word.text))) ||
  TOOL_NAMES.has(canonical(word.key)) ||
  sigilOf(word) !== '' ||
  (word.gap.endsWith('`') && (next?.gap.startsWith('`') ?? true));

const isOrdinaryOpener = (word: Word): boolean =>
  word.opensSentence && (SENTENCE_OPENERS.has(word.key) || /^.{3,}(?:ing|[^e]ed|[^i]ly)$/.test(word.key));

const canOpenName = (word: Word): boolean =>
  isCapitalised(word) && !word.isStopWord && !isOrdinaryOpener(word);

const isNameAlone = (word: Word): boolean => !word.isStopWord && !CALENDAR_WORDS.has(word.key);

export function nameOf(words: Word[]): Name {
  const named = words.length > 1 && words[0].key === 'the' ? words.slice(1) : words;
  const written = named.map((word, at) => (at === 0 ? sigilOf(word) : word.gap) + word.text).join('');
  return {
    key: canonical(named.map((word) => word.key).reduce(joinKeys)),
    text: written
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .slice(0, MAX_NAME_LENGTH)
      .toWellFormed(),
  };
}

/** Where the capitalised phrase that opens at `start` ends. */
function phraseEnd(words: Word[], start: number): number {
  let end = start + 1;
  for (let at = end; at < words.length && at - start < MAX_NAME_WORDS; at++) {
    const word = words[at];
    if (word.gap !== ' ' && word.gap !== ' & ') break;
    if (isCapitalised(word) && word.text !== 'I') end = at + 1;
    else if (!NAME_CONNECTORS.has(word.text)) break;
  }
  return end;
}

/** The phrase, and each side of an "of": the Bank of England has to do with England. */
function phraseNames(phrase: Word[]): Name[] {
  const pieces: Word[][] = [[]];
  for (const word of phrase) {
    if (word.text === 'of' || word.text === 'the') pieces.push([]);
    else pieces[pieces.length - 1].push(word);
  }
  return (pieces.length > 1 ? [phrase, ...pieces] : pieces)
    .filter((piece) => piece.length > 1 || (piece.length === 1 && isNameAlone(piece[0])))
    .map(nameOf);
}

/** The names among the words, in order of appearance and with repeats. */
export function namesIn(words: Word[]): Name[] {
  const names: Name[] = [];
  let covered = 0;
  words.forEach((word, at) => {
    if (at >= covered && canOpenName(word)) {
      covered = phraseEnd(words, at);
      names.push(...phraseNames(words.slice(at, covered)));
    }
    if (!word.isStopWord && isTechnical(word, words[at + 1])) names.push(nameOf([word]));
  });
  return names;
}

/** A title or a speaker's name that the text opens with: `Release Checklist. ...`, `Mira: ...`. */
export function headingOf(words: Word[]): Name | undefined {
  const end = words.findIndex((word, at) => at > 0 && (word.opensSentence || word.gap.includes('(')));
  if (end < 0 || end > MAX_NAME_WORDS) return undefined;
  const heading = words.slice(0, end);
  const isTitleCase = heading.every(
    (word) => word.isStopWord || NAME_CONNECTORS.has(word.key) || /^[\p{Lu}\d]/u.test(word.text),
  );
  const saysSomething = heading.some((word) => !word.isStopWord && !SENTENCE_OPENERS.has(word.key));
  return isTitleCase && saysSomething ? nameOf(heading) : undefined;
}

/** The subject of a note that has no capitals to go by: `standup` in `standup is at 9:00`. */
export function topicOf([first, second]: Word[]): Name | undefined {
  const isDescribed = second?.gap === ' ' && /^(?:is|are|was|were|has|have)$/.test(second.text);
  return isDescribed && isNameAlone(first) && !SENTENCE_OPENERS.has(first.key) ? nameOf([first]) : undefined;
}
