import { stemOf } from '#ranking';
import { ATTRIBUTES } from '../judge/lexicon.js';
import { after, areSame, before, isFigure, isOtherValue, isPlainSubject } from './phrases.js';
import { keyOf, opensClause, wordsIn } from './phrases.js';

const SCALED =
  'raised|lowered|increased|decreased|reduced|cut|bumped|extended|shortened|upgraded|downgraded|updated';
const RESCHEDULED = 'rescheduled|postponed|pushed|shifted';
const SWAPPED = 'switched|migrated|upgraded|downgraded';
const MOVE = new RegExp(
  `^(?<agent>.+?)(?: has| have)?(?: was| were| been)? (?<verb>moved|changed|relocated|renamed|${SCALED}|${RESCHEDULED}|${SWAPPED})` +
    '(?: (?<object>.+?))??(?: back| forward| over)? (?:from (?<old>.+?) to (?<rest>.+)|to (?<value>.+?) from (?<last>.+))$',
  'i',
);
const REPLACED_WITH = /^(?<subject>.+?) replaced (?<old>.+?) (?:with|by) (?<rest>.+)$/i;
const SUCCEEDED =
  /^(?<value>.+?)(?: has)? (?:replaced|succeeded|(?:took|taken) over from) (?<old>.+?) as (?<role>.+)$/i;
const INSTEAD = /^(?<present>.+?)(?:,? instead of|, (?:and )?(?:no longer|not)) (?<old>.+)$/i;
const LATELY = / (?:yesterday|recently|last week|last month)$/i;

interface Move {
  subject: string;
  verb: string;
  old: string;
}

/** How the older statement ties its subject to the value, and the changes that undo such a tie. */
interface Tie {
  words: RegExp;
  undoneBy: RegExp;
  /** The change is seldom for one occasion, so "last week" says when it began and not when it held. */
  isLasting?: boolean;
  requires?: (move: Move) => boolean;
}

const tie = (words: string, verbs: string, more?: Partial<Tie>): Tie => ({
  words: new RegExp(`^(?:${words}) (.+)$`, 'i'),
  undoneBy: new RegExp(`^(?:${verbs})$`, 'i'),
  ...more,
});

const BE = '(?:is|are|am)';
const hasFigure = ({ old }: Move): boolean => isFigure(old);
/** "Ines is Danish" stays true when she switches from Danish to English. A setting or a post has one value. */
const namesSlot = ({ subject, verb }: Move): boolean =>
  ATTRIBUTES.has(stemOf(keyOf(subject).split(' ').at(-1) ?? '')) ||
  (/^changed$/i.test(verb) && /^(?:the|our|my) |'s /i.test(subject));

/** Any other tie can outlast a move: one who moves from Porto to Graz may still work in Porto. */
const TIES = [
  tie(`${BE}(?: set to)?`, `moved|changed|switched|renamed|${SCALED}|${RESCHEDULED}`, {
    requires: (move) => hasFigure(move) || namesSlot(move),
  }),
  tie(`${BE}(?: due| held| scheduled)? (?:at|on|in|for)`, `moved|changed|relocated|${RESCHEDULED}`),
  tie('(?:starts?|begins?|happens?|runs?) (?:at|on|in)', `moved|changed|${RESCHEDULED}`, {
    requires: hasFigure,
  }),
  tie('costs?|lasts?|expires? after|listens? on', `moved|changed|${SCALED}`, { requires: hasFigure }),
  tie(`(?:lives?|resides?|${BE} (?:based|located|headquartered)) in`, 'moved|relocated', { isLasting: true }),
  tie(
    `uses?|runs? on|${BE} (?:using|(?:hosted|stored|deployed|written|built) (?:on|in|with))`,
    `moved|changed|${SWAPPED}`,
    { isLasting: true },
  ),
];

function movesAway(older: string, clause: string): boolean {
  const groups = MOVE.exec(clause.replace(LATELY, ''))?.groups;
  if (!groups) return false;
  const { agent, verb, object, old = groups.last, rest = groups.value } = groups;
  // In "we moved the standup" the standup moves. What somebody else moved may be their own.
  if (object && !/^(?:i|we)$/i.test(agent)) return false;
  const subject = object ?? agent;
  const predicate = isPlainSubject(subject) && after(older, subject);
  if (!predicate) return false;
  return TIES.some(({ words, undoneBy, isLasting, requires = () => true }) => {
    if (!undoneBy.test(verb) || !requires({ subject, verb, old })) return false;
    if (LATELY.test(clause) && !isLasting) return false;
    // A unit or a circumstance after the old value has to follow the new one too.
    const tail = after(words.exec(predicate)?.[1] ?? '', old);
    const value = tail === undefined ? undefined : before(rest, tail);
    return value !== undefined && isOtherValue(value, old);
  });
}

const replacesTool = (older: string, clause: string): boolean =>
  REPLACED_WITH.test(clause) &&
  movesAway(older, clause.replace(REPLACED_WITH, '$<subject> migrated from $<old> to $<rest>'));

function takesOverRole(older: string, clause: string): boolean {
  const { value, old, role } = SUCCEEDED.exec(clause)?.groups ?? {};
  // A longer phrase may open with "Apparently" or "Yesterday", which look like names there.
  if (!value || wordsIn(value).length > wordsIn(old).length || !isOtherValue(value, old)) return false;
  return areSame(older, `${role} is ${old}`) || areSame(older, `${old} is ${role}`);
}

/** "Standup is now at 10:00 instead of 9:00". */
function takesPlace(older: string, clause: string): boolean {
  const { present, old: named } = INSTEAD.exec(clause)?.groups ?? {};
  if (!present || !/\bnow\b|, (?:and )?no longer/i.test(clause) || /\bfor now\b/i.test(clause)) return false;
  const old = named.replace(/^(?:at|on|in) /i, '');
  const frame = before(older, old) ?? '';
  const value = after(present, frame);
  // "Can now pay by card instead of cash" adds a choice.
  if (wordsIn(frame).length < 2 || opensClause(frame) || /\b(?:can|may)\b/i.test(frame)) return false;
  return isPlainSubject(older.split(' ')[0]) && value !== undefined && isOtherValue(value, old);
}

/** "Standup moved from 9:00 to 10:00": the clause has the older statement's subject and value, and a new value. */
export const moves = (older: string, clause: string): boolean =>
  [movesAway, replacesTool, takesOverRole, takesPlace].some((form) => form(older, clause));
