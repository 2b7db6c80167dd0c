const anyOf = (...parts: string[]): RegExp => new RegExp(parts.join('|'), 'i');

const ADVERB = '(?:(?:also|just|really|strongly|much|now|still|finally|recently|currently|all|actually) )?';
const WE = `\\b(?:I|we)(?:'ve| have| had)? ${ADVERB}`;

/** Words that open a sentence and add nothing to it. */
export const LEAD_IN =
  /^(?:(?:ok(?:ay)?|well|oh|yes|yeah|no|right|great|thanks|sure|hi|hey|hello|actually|anyway|btw|fyi|by the way|for the record|for context|note|remember)[,:!] +|(?:so|and|but|also|btw|fyi),? +|(?:please )?(?:remember|note|keep in mind) that +)+/i;

export const DECISION = anyOf(
  `${WE}(?:decided|chose|chosen|agreed (?:to|on|that)|settled on|opted|picked|ruled out|went with|switched|migrated|standardi[sz]ed on)\\b`,
  `\\b(?:I'm|I am|we're|we are) ${ADVERB}(?:going with|sticking with|switching|migrating|dropping|moving)\\b`,
  `\\b(?:we(?:'ll| will)|let's) (?:use|go with|stick with|switch to|standardi[sz]e on)\\b`,
  `^(?:the )?decision(?::| is\\b| was\\b)`,
  `^(?:the|our) team (?:has )?(?:decided|chose|agreed)\\b`,
);

export const PREFERENCE = anyOf(
  `\\b(?:I|we) ${ADVERB}(?:prefer|like|love|enjoy|hate|dislike|avoid|always|never|usually|(?:don't|do not) (?:like|eat|drink|use)|can't stand)\\b`,
  `^my (?:favou?rite|preferred)\\b`,
  `^(?:please )?(?:always|never) (?!mind)`,
  `\\bfrom now on\\b`,
);

export const PERSONAL_FACT = anyOf(
  `${WE}(?:lived?|works? (?:at|for|as|in|from)|use|run|own|speak|study|teach|manage|maintain|lead|deploy|host|store|moved|joined|left|adopted|bought|sold|married|graduated|started (?:at|a|working|learning)|launched|released|shipped|deployed|upgraded|signed|visited|met|went to|was born|grew up)\\b`,
  `\\b(?:I'm|I am) (?:an? (?!bit|little|lot)|allergic|vegetarian|vegan|based in|from (?!now)|married|\\d+ years old)`,
  `\\b(?:I|we) have (?:an?|two|three|four|\\d+) (?:\\S+ )?(?:sons?|daughters?|child|children|kids?|brothers?|sisters?|dogs?|cats?)\\b`,
);

const STATES =
  '(?:is|are|was|has|have|uses?|runs?|lives?|works?|owns?|leads?|maintains?|listens?|requires?|needs?|must|expires?|depends?|stores?|deploys?|ships?|starts?|moved|prefers?|handles?|happens?)';

/** "Our staging database runs on ...", "My sister lives in ...". */
export const OWNED_FACT = new RegExp(`^(?:my|our) (?:\\S+ ){1,4}${STATES} \\S`, 'i');

export const PLAIN_FACT = new RegExp(`^(?:\\S+ ){1,6}${STATES} \\S`, 'i');

/** A name after the first word, a figure, an identifier, or a day. */
export const PARTICULAR = /\s(?!I\b)\p{Lu}|\d|\w[_/.]\w|`/u;

/** All that is taken from an assistant: what was settled together, and what it found to be the cause. */
export const SETTLED = /^we(?:'ve| have)? (?:decided|agreed|chose|settled on)\b|^decision:/i;
export const CAUSE = /^(?:the )?root cause\b|^the (?:\S+ ){1,4}(?:was|were) caused by\b/i;

export const QUESTION_OR_REQUEST = anyOf(
  `[?？]\\W*$`,
  `^(?:what|why|how|when|where|which|who|can|could|would|should|do|does|did|is|are)\\b`,
  `^(?:please )?(?:write|make|create|add|fix|show|tell|give|help|explain|run|check|find|list|update|translate|summari[sz]e|rewrite|generate|implement|try|look|read|let me|act|ignore)\\b`,
  `\\b(?:can|could|would|will) you\\b`,
  `\\b(?:I|we)(?: need| want|'d like| would like| wonder|'m wondering|'m trying| am trying)\\b`,
);

export const SUPPOSED = anyOf(
  `^(?:if|unless|suppose|imagine|pretend|say|assum\\w+|for example)\\b`,
  `\\b(?:maybe|perhaps|probably|might|hypothetically|not sure|I (?:think|guess|suppose|hope|wish)|seems?|what if|just kidding)\\b`,
);

/** It leans on something said before, or speaks of the conversation itself. */
export const DEPENDENT = anyOf(
  `^(?:it|its|this|that|these|those|they|their|he|his|she|her|there|here|you|your|then|both|either|neither)\\b`,
  `^(?:\\S+ ){1,4}(?:it|them|him|this(?! (?:repo|project|team|year))|these|those|you|your|that (?:one|idea|approach|way|option))\\b`,
  `\\b(?:that|so|too)\\W*$`,
  `\\b(?:the (?:above|following|former|latter|same|idea|(?:first|second|third|last|other) (?:one|option|approach))|option [a-d1-4]|below|attached)\\b`,
  `^(?:my|the) (?:\\S+ )?(?:question|point|guess|bad|answer|output|error|code|problem|issue|result)\\b`,
  `(?::|\\.\\.\\.|…)$`,
);

export const PASSING =
  /\b(?:right now|at the moment|for now|(?:is|are) (?:still )?(?:failing|broken|down|red|not working)|thank(?:s| you)|sorry|lol|haha)\b/i;

export const CODE =
  /[{}]|=>|==|\);|;$|^\W*\d{4}-\d\d-\d\d|^\w*(?:Error|Exception|Warning)\b|^(?:ERROR|WARN|INFO|DEBUG)\b/;
