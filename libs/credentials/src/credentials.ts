import { secretlintSpans, type Span } from './secretlint.js';

/** Raise this whenever some text would be judged otherwise, so that stored texts are judged again. */
export const DETECTOR_VERSION: number = 1;

/** What stands where a credential stood. */
export const REDACTED = '[redacted]';

const BEYOND_SECRETLINT = [
  /engram_[\w-]{43}(?![\w-])/g,
  /(?:nsec|ncryptsec)1[02-9ac-hj-np-z]{58,}/gi,
  // A private key that was cut short is no longer one to secretlint.
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?:(?:\s|\\n)*[\w+/=]{16,})+/g,
  /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}/g,
  // Keys of model providers, Stripe, Google, Hugging Face and GitLab.
  /(?<![\w-])(?:sk-(?=[\w-]{0,64}\d)[\w-]{32,}|[rs]k_(?:live|test)_\w{16,}|AIza[\w-]{35}|hf_[A-Za-z]{34}|glpat-[\w-]{20,})/g,
  /\b[a-z]{2,12}:\/\/[^\s:/@]{0,64}:(?![$<{*])[^\s/@]{3,128}@[\w.:-]+/g,
  /\b(?:Bearer|Basic) (?=[\w.~+/-]{0,64}\d)[\w.~+/-]{20,}/g,
  // A value with no known shape, such as a Nostr key in hex, is known by its label and by a digit in it.
  /(?:password|passphrase|passwd|secret|token|(?:api|access|secret|private|nostr)[ _-]?key)["']?(?: {0,40}[:=] {0,40}|(?: (?:for|of|to)(?: \S{1,40}){1,3})? is )["'`]?(?![$<{/])(?=[^\s"'`]{0,64}\d)(?=[^\s"'`]{0,64}[a-z])[^\s"'`]{8,}/gi,
  // With no digit, it takes a label that leaves no doubt.
  /\b[A-Z_]{0,40}(?:PASSWORD|PASSPHRASE|SECRET|SECRET_KEY[A-Z_]{0,20})=["']?(?![$<{/])[^\s"'`]{6,}/g,
  /\bpass(?:word|phrase)(?::| is) (["'`])(?![$<{])[^\n"'`]{4,128}\1/gi,
  /\b(?:my|our) (?:\S{1,40} ){0,2}pass(?:word|phrase)(?: for(?: \S{1,40}){1,3})? is \S{6,128}(?=(?<=[.!]) |$)/gim,
];

/** secretlint's span for an AWS secret key ends in the middle of the key. */
function toEndOfWord(text: string, [start, end]: Span): Span {
  const rest = /[\w+/=-]*/y;
  rest.lastIndex = end;
  return [start, end + (rest.exec(text)?.[0].length ?? 0)];
}

function credentialSpans(text: string): Span[] {
  const own = BEYOND_SECRETLINT.flatMap((pattern) =>
    [...text.matchAll(pattern)].map(({ index, 0: match }): Span => [index, index + match.length]),
  );
  const found = secretlintSpans(text).map((span) => toEndOfWord(text, span));
  return [...own, ...found].sort(([a], [b]) => a - b);
}

export const holdsCredential = (text: string): boolean => credentialSpans(text).length > 0;

/** For a text that is kept in parts. A credential can lie in two of them, or have its label in another. */
export function withoutCredentialsAcross(parts: string[]): string[] {
  const text = parts.join('');
  const spans = credentialSpans(text);
  let partEnd = 0;
  return parts.map((part) => {
    let position = partEnd;
    let kept = '';
    partEnd += part.length;
    for (const [start, end] of spans) {
      if (start >= partEnd || end <= position) continue;
      kept += text.slice(position, start) + REDACTED;
      position = end;
    }
    return kept + text.slice(position, partEnd);
  });
}

export const withoutCredentials = (text: string): string => withoutCredentialsAcross([text])[0];
