import { HEDGE } from '../judge/lexicon.js';
import { ceases } from './ceasing.js';
import { moves } from './moving.js';
import { keyOf, tidied } from './phrases.js';

const PREAMBLE = /^(?:(?:update|correction|note|fyi):|as of today,?|from now on,?) /i;
const CLAUSE_BREAK = /[.;!,] | [—–-] | (?=because )/gi;
/** "We support some browsers" stays true when we no longer support some browsers. */
const PARTIAL = /\b(?:some|several|many|few|certain)\b/i;
/** What moves "because of the holiday" may move only once. */
const SCHEDULED = /\b(?:is|are|am|starts?|begins?|happens?|runs?) (?:\w+ )?(?:at|on|in|for) /i;
const LIMITING =
  /[.;,] |\b(?:only|just|until|till|except|unless|but|while|during|if|for now|temporar\w+|today|tonight|tomorrow|(?:this|next) \w+|(?:mon|tues|wednes|thurs|fri|satur|sun)days?)\b/i;
const SUCCESSOR =
  /^(?:and )?(?:i|we|he|she|it|they) (?:now |has |have )?(?<verb>\S+)(?: to| at| in| on| for)? (?<value>\S+(?: \p{Lu}\S*)?)(?: now| instead)?$/u;

const isReason = (remark: string): boolean => /^because /i.test(remark) && !LIMITING.test(remark);

/** "She uses Zig now" says what took the old value's place, and takes nothing back. */
function namesSuccessor(older: string, remark: string): boolean {
  const { verb, value } = SUCCESSOR.exec(remark.replace(/^./, (first) => first.toLowerCase()))?.groups ?? {};
  if (!verb || LIMITING.test(remark) || /^(?:it|them|both|back|again|less|\w+ly)\b/.test(value)) return false;
  const known = keyOf(older).split(' ');
  const isNew = keyOf(value)
    .split(' ')
    .every((word) => !known.includes(word));
  return isNew && (known.includes(verb) || /^(?:switched|moved|migrated)$/.test(verb));
}

/**
 * Whether the newer text itself says that the older statement has ended. It has to name the older one's subject and
 * value, and account for every other word of both: any word left over may narrow the ending to another time, place
 * or thing. What this misses is only flagged, so it errs on that side.
 */
export function statesEndOf(olderText: string, newerText: string): boolean {
  const [older, newer] = [tidied(olderText), tidied(newerText).replace(PREAMBLE, '')];
  if (HEDGE.test(older) || PARTIAL.test(older) || `${older}${newer}`.includes('?')) return false;
  // A note often leaves out who did it: "Raised the limit from 20 to 40".
  if (/^\w+ed the /i.test(newer) && moves(older, `We ${newer}`)) return true;
  if (ceases(older, newer) || moves(older, newer)) return true;
  return [...newer.matchAll(CLAUSE_BREAK)].some(({ index, 0: gap }) => {
    const [clause, remark] = [newer.slice(0, index), newer.slice(index + gap.length)];
    if (isReason(remark)) return ceases(older, clause) || (!SCHEDULED.test(older) && moves(older, clause));
    return namesSuccessor(older, remark) && ceases(older, clause);
  });
}
