import { stemOf } from '#ranking';
import { VERBS } from '../judge/lexicon.js';
import { after, areSame, isFigure, isPlainSubject, keyOf } from './phrases.js';

const NO_LONGER = /^(?<subject>.+?)(?: (?<auxiliary>is|are|am|can))? no longer (?<rest>.+)$/i;
const NOT_ANY_MORE =
  /^(?<subject>.+?) (?:(?<auxiliary>is|are|am|can)|do|does) not (?<rest>.+) any ?(?:more|longer)$/i;
const STOPPED = /^(?<subject>.+?)(?: has| have)? (?:stopped|quit) (?<rest>\w+ing\b.*)$/i;
const LEFT = /^(?<subject>.+?)(?: has| have)? (?:left|quit|resigned from) (?<employer>.+)$/i;

const SPEAKER = /^(?:i|we)$/i;
/** "The server stopped accepting connections" tells of an incident. These tell of a choice. */
const HABITS = /^(?:using|supporting|selling|offering|eating|drinking|smoking)$/;

/** In "keys no longer used by CI are rotated", the words after "no longer" only describe the subject. */
const isFiniteVerb = (word: string, subject: string): boolean =>
  SPEAKER.test(subject) ||
  /[^su]s$/.test(word) ||
  (!/(?:[^e]ed|ing)$/.test(word) && VERBS.some((verbs) => verbs.has(stemOf(word))));

const baseOf = (verb: string): string => stemOf({ has: 'have', does: 'do', goes: 'go' }[verb] ?? verb);

/** Whether `older` is this subject and predicate, with the verb in the present. */
function says(older: string, subject: string, predicate: string): boolean {
  const [verb, ...rest] = keyOf(predicate).split(' ');
  const [oldVerb, ...oldRest] = keyOf(after(older, subject) ?? '').split(' ');
  const isPresent = oldVerb === verb || !/(?:[^e]ed|ing)$/.test(oldVerb);
  return isPresent && baseOf(oldVerb) === baseOf(verb) && oldRest.join(' ') === rest.join(' ');
}

function deniesFromNowOn(older: string, clause: string): boolean {
  const { subject, auxiliary, rest } = (NO_LONGER.exec(clause) ?? NOT_ANY_MORE.exec(clause))?.groups ?? {};
  if (!subject || !isPlainSubject(subject)) return false;
  if (auxiliary) return areSame(older, `${subject} ${auxiliary} ${rest}`);
  const isAsserted = !NO_LONGER.test(clause) || isFiniteVerb(keyOf(rest).split(' ')[0], subject);
  return isAsserted && says(older, subject, rest);
}

function givesUp(older: string, clause: string): boolean {
  const { subject, rest } = STOPPED.exec(clause)?.groups ?? {};
  if (!subject || !isPlainSubject(subject)) return false;
  const isChoice = SPEAKER.test(subject) || HABITS.test(keyOf(rest).split(' ')[0]);
  // "I stopped eating at 8" says when, and gives nothing up.
  const saysWhen = isFigure(/ (?:at|in) (.+)$/.exec(rest)?.[1] ?? '');
  return isChoice && !saysWhen && says(older, subject, rest);
}

function leavesEmployer(older: string, clause: string): boolean {
  const { subject, employer } = LEFT.exec(clause)?.groups ?? {};
  if (!subject || !isPlainSubject(subject) || !/^\p{Lu}/u.test(employer)) return false;
  return ['at', 'for'].some((preposition) => says(older, subject, `work ${preposition} ${employer}`));
}

/** "Mira no longer uses Rust": the clause repeats all of the older statement, and says that it is over. */
export const ceases = (older: string, clause: string): boolean =>
  deniesFromNowOn(older, clause) || givesUp(older, clause) || leavesEmployer(older, clause);
