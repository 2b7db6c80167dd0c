import { contentOf, type Claim, type Token } from './claim.js';
import { CHANGE, CIRCUMSTANCES, COPULAS, DECISIONS, ENDING, MANY_VALUED, OPPOSITES } from './lexicon.js';
import type { Suspicion } from './verdict.js';

/** On the scale of `closenessOf`, where 1 is a typical answer to a question. */
const SAME_TOPIC_CLOSENESS = 1;
const MAX_WORDS = 24;
const PATTERN_WORDS = 3;

const lacks = (claim: Claim, { stem }: Token): boolean => !claim.tokens.some((token) => token.stem === stem);

const missingFrom = (claim: Claim, tokens: Token[]): Token[] =>
  contentOf(tokens).filter((token) => lacks(claim, token));

/** Each names a circumstance of one kind, such as an environment, and they have none of that kind in common. */
export const circumstancesDiffer = (older: Claim, newer: Claim, kinds = CIRCUMSTANCES): boolean =>
  kinds.some((kind) => {
    const was = older.tokens.filter(({ stem }) => kind.has(stem));
    return (
      was.length > 0 &&
      was.every((token) => lacks(newer, token)) &&
      newer.tokens.some(({ stem }) => kind.has(stem))
    );
  });

const subjectOf = ({ tokens, verbAt }: Claim): Token[] => contentOf(tokens.slice(0, Math.max(verbAt, 0)));

/** Each subject has a word that the other statement lacks altogether. */
const subjectsDiffer = (older: Claim, newer: Claim): boolean =>
  missingFrom(newer, subjectOf(older)).length > 0 && missingFrom(older, subjectOf(newer)).length > 0;

/** "The import job", "the export job": two things of one kind. */
const areSiblings = (older: Claim, newer: Claim): boolean =>
  subjectsDiffer(older, newer) && subjectOf(older).at(-1)?.stem === subjectOf(newer).at(-1)?.stem;

/** "Ines is a nurse" says what a thing is among much else, and only a denial of the same clashes with it. */
const classifies = ({ tokens, verbAt }: Claim): boolean =>
  COPULAS.has(tokens[verbAt]?.key) && tokens[verbAt + 1]?.isIndefinite;

/** Each has a word of this sort that the other lacks. */
const differIn = (older: Claim, newer: Claim, sort: (token: Token) => boolean): boolean =>
  missingFrom(newer, older.tokens.filter(sort)).length > 0 &&
  missingFrom(older, newer.tokens.filter(sort)).length > 0;

/** It names something or gives a figure, apart from its first word. */
const statesValue = ({ tokens }: Claim): boolean =>
  tokens.slice(1).some(({ isName, isMeasure }) => isName || isMeasure);

/** Two statements of one pattern that is filled in differently in several places are two facts. */
function areParallel(older: Claim, newer: Claim): boolean {
  const patternOf = ({ tokens }: Claim): string =>
    tokens
      .filter(({ isFunctionWord }) => isFunctionWord)
      .slice(0, PATTERN_WORDS)
      .map(({ stem }) => stem)
      .join(' ');
  const ownWords = (claim: Claim, other: Claim): number =>
    missingFrom(other, claim.tokens).filter(({ isMeasure }) => !isMeasure).length;
  const areAlikeInForm =
    older.isNegated === newer.isNegated &&
    older.tellsOfChange === newer.tellsOfChange &&
    older.tellsOfEnding === newer.tellsOfEnding &&
    patternOf(older) === patternOf(newer);
  return areAlikeInForm && Math.min(ownWords(older, newer), ownWords(newer, older)) >= 2;
}

const topicOf = ({ tokens }: Claim): Set<string> =>
  new Set(
    contentOf(tokens)
      .filter(({ key, isMeasure }) => !isMeasure && !CHANGE.test(key) && !ENDING.test(key))
      .map(({ stem }) => stem),
  );

interface Likeness {
  /** How many words of the topic they share, and what part of the shorter that is. */
  shared: number;
  overlap: number;
  isClose: boolean;
}

function judgeAnnouncement(older: Claim, newer: Claim, { shared, overlap, isClose }: Likeness): Suspicion {
  const endsItAgain = (older.tellsOfEnding || older.isNegated) && newer.tellsOfEnding;
  const namesWhatWent =
    newer.tellsOfEnding || newer.tokens.some(({ stem }) => /^(?:from|instead|replac|over)$/.test(stem));
  const onlyAdds =
    missingFrom(newer, older.tokens).length === 0 && !namesWhatWent && older.isNegated === newer.isNegated;
  const isHistory =
    older.isPast && !older.tellsOfChange && !older.tokens.some(({ stem }) => DECISIONS.has(stem));
  if (endsItAgain || onlyAdds || (isHistory && overlap < 0.6)) return 'compatible';
  if (shared >= 2 && overlap >= 0.6) return 'borderline';
  return (shared >= 2 && overlap >= 1 / 3) || overlap >= 0.5 || (isClose && statesValue(older))
    ? 'uncertain'
    : 'compatible';
}

/** Both speak of one thing, which is no person, and each says something of it that the other does not. */
function displacesPredicate(older: Claim, newer: Claim, shared: number): boolean {
  const [was, is] = [subjectOf(older), subjectOf(newer)];
  const isOfThing = was.some(({ isName, key }) => !isName || (was.length === 1 && key.endsWith('s')));
  const isSameThing =
    missingFrom(newer, was).length === 0 &&
    (is.length === 0 ? shared > was.length : missingFrom(older, is).length === 0);
  const takesMany = MANY_VALUED.has(older.tokens[older.verbAt]?.stem);
  return isOfThing && isSameThing && !takesMany && differIn(older, newer, () => true);
}

function judgeUnannounced(older: Claim, newer: Claim, { shared, overlap, isClose }: Likeness): Suspicion {
  if (older.isPast || newer.isPast || classifies(newer)) return 'compatible';
  const isAlike = shared >= 2 && overlap >= 0.5;
  const isSameSubject = !subjectsDiffer(older, newer);
  const isOpposed = older.isNegated !== newer.isNegated || circumstancesDiffer(older, newer, OPPOSITES);
  const figuresDiffer = differIn(older, newer, ({ isMeasure }) => isMeasure);
  if (isOpposed || figuresDiffer)
    return (isAlike && isSameSubject) || (isClose && !isAlike && figuresDiffer) ? 'uncertain' : 'compatible';

  return isAlike && displacesPredicate(older, newer, shared) ? 'uncertain' : 'compatible';
}

/** For statements in different words, which have no frame to go by. */
export function judgeTopics(older: Claim, newer: Claim, closeness = 0): Suspicion {
  const [was, is] = [topicOf(older), topicOf(newer)];
  const shared = [...was].filter((stem) => is.has(stem)).length;
  if (shared === 0 || Math.max(was.size, is.size) > MAX_WORDS || areSiblings(older, newer))
    return 'compatible';
  if (areParallel(older, newer)) return 'compatible';
  if (classifies(older) && missingFrom(newer, subjectOf(older)).length > 0) return 'compatible';
  const likeness = {
    shared,
    overlap: shared / Math.min(was.size, is.size),
    isClose: closeness >= SAME_TOPIC_CLOSENESS,
  };
  const judgeLikeness = newer.tellsOfChange || newer.tellsOfEnding ? judgeAnnouncement : judgeUnannounced;
  return judgeLikeness(older, newer, likeness);
}
