import { ADDRESS, isOrdinary, isStandIn, Look, lookOf, lookOfWords, QUANTITY, type Value } from './values.js';

const MIN_LENGTH = 6;
/** How far a closing bracket is looked for. */
const REACH = 128;

/** These are matched against the rest of the line, since a value ends at a space and loses its closing bracket. */
const TEMPLATES = [
  /^[#$%@]?[<{[(]+[\p{L}\d _.,:/|$*"'-]*(?:[>}\])]+s?(?![^\s.,;:&/<\\*"'`])|$(?<= .*))/u,
  /\$\{\w+(?:[:.?-][^}]*)?\}|^\S*\{\{.*\}\}|^\$\([\w./-]+ |^<[%?]=? |^\$env:/,
];
const CALL = /^([a-z_$][\w$]*(?:(?:\??\.|->|::)[\w$]+)*)!?[([<](?:["'`{]?$|["'`]|.*[)\]>](?![a-z\d]))/i;
const MEMBER = /^([A-Za-z_$]+\d?)(?:(?:\??\.|->|::)[A-Za-z_$][\w$]*)+!?$/;
const CONSTANT = /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/;
const NAMES_A_SECRET = /PASS|PWD?(?![A-Z])|SECRET|KEY|TOKEN|CRED/;

const PLAIN_FORMS = [
  // A variable. One that ends in a year, as `$ummer2024` does, is more likely a password.
  /^\$\$?(?:[A-Z_][A-Z\d_]*|[A-Za-z_]+|[a-z]+\d?|[a-z\d]*_[a-z\d_]*)$|^%\w+%$/,
  // A mask, a flag or emphasis.
  /\.\.\.|[…•]|\*\*\*|[xX]{5}|^--?[a-z-]+$|^\*[a-z]+\*$|^[^\p{L}\d]+$/u,
  // A path.
  /^(?:(?:~|\.\.?|\$[A-Z_]+)\/|[A-Za-z]:\\|\/(?:[a-z]+|Users)(?:\/|$))[\w./\\-]*$|^[a-z\d_.-]+(?:\/[a-z\d_.-]+)+\/?$/,
  // The rest of a URL, whose colon was taken for that of the label.
  /^\/\/[\w-]+(?:[./:]|$)/,
  ADDRESS,
  QUANTITY,
];

const isName = (name = ''): boolean => /^[_$]*(?:[a-z]+|[A-Z_]+)\d?$|(?:^|[A-Z_$.])[a-z]{3}/.test(name);

function isPlainlyNoSecret(value: string, line: string): boolean {
  if (CONSTANT.test(value))
    return (
      NAMES_A_SECRET.test(value) || value.split('_').every((word) => isStandIn(word) || isOrdinary(word))
    );
  return (
    PLAIN_FORMS.some((form) => form.test(value)) ||
    TEMPLATES.some((form) => form.test(line)) ||
    isName(CALL.exec(line)?.[1]) ||
    isName(MEMBER.exec(value)?.[1])
  );
}

/**
 * The look of a value whose label or place leaves no doubt. A password can hold any symbol, so here a mere likeness to
 * a placeholder or to code does not excuse it.
 */
export function sureLookOf({ text: value, span: [start], isQuoted }: Value, text: string): Look {
  const look = lookOf(value);
  if (look !== Look.None || value.length < MIN_LENGTH || /\s/.test(value)) return look;
  const [line] = isQuoted ? [value] : text.slice(start, start + REACH).split(/[\r\n]/, 1);
  return isPlainlyNoSecret(value, line) ? Look.None : lookOfWords(value);
}
