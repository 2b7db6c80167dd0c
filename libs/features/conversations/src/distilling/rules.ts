import { sortBy, upperFirst } from 'es-toolkit';
import { wordsOf } from '#ranking';
import type { Role } from '../turns.js';
import * as cues from './cues.js';
import { KINDS, type Finding, type Heard, type Kind } from './finding.js';

const MAX_SENTENCE_CHARS = 400;
const MIN_TELLING_WORDS = 2;
export const MAX_FINDINGS_A_TURN = 8;
/** A turn with more sentences is likely to hold a pasted document, whose impersonal statements are not the speaker's. */
const MAX_TYPED_SENTENCES = 12;

const UNFIT = [cues.QUESTION_OR_REQUEST, cues.SUPPOSED, cues.DEPENDENT, cues.PASSING, cues.CODE];

const standsAlone = (sentence: string): boolean =>
  sentence.length <= MAX_SENTENCE_CHARS &&
  !UNFIT.some((cue) => cue.test(sentence)) &&
  wordsOf(sentence).filter(({ isStopWord }) => !isStopWord).length >= MIN_TELLING_WORDS;

function kindOf(sentence: string, role: Role, isTyped: boolean): Kind | undefined {
  if (role === 'assistant') {
    if (cues.SETTLED.test(sentence)) return 'decision';
    return cues.CAUSE.test(sentence) ? 'fact' : undefined;
  }
  if (cues.DECISION.test(sentence)) return 'decision';
  if (cues.PREFERENCE.test(sentence)) return 'preference';
  if (cues.PERSONAL_FACT.test(sentence) || cues.OWNED_FACT.test(sentence)) return 'fact';
  const isImpersonal = !/^(?:I|we)\b/i.test(sentence);
  return isTyped && isImpersonal && cues.PLAIN_FACT.test(sentence) && cues.PARTICULAR.test(sentence)
    ? 'fact'
    : undefined;
}

/** Puts the speaker's name with a sentence in the first person, which would otherwise not stand on its own. */
const attributed = (sentence: string, { name }: Heard): string =>
  name && /\b(?:I|my|me)\b/i.test(sentence) ? `${name}: ${sentence}` : sentence;

/** The sentences of a turn that state a decision, a preference or a fact. The cues are English. */
export function findByRule(turn: Heard): Finding[] {
  const isTyped = turn.sentences.length <= MAX_TYPED_SENTENCES;
  const findings = turn.sentences.flatMap((said): Finding[] => {
    const bare = said.replace(cues.LEAD_IN, '');
    const plain = bare.replaceAll('’', "'");
    const kind = standsAlone(plain) && kindOf(plain, turn.role, isTyped);
    const sentence = bare !== said && /^[a-z]+[ ']/.test(plain) ? upperFirst(bare) : bare;
    return kind ? [{ content: attributed(sentence, turn), kind, turn }] : [];
  });
  const best = sortBy(findings, [({ kind }) => KINDS.indexOf(kind)]).slice(0, MAX_FINDINGS_A_TURN);
  return findings.filter((finding) => best.includes(finding));
}
