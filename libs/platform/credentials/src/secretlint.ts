import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import type { Span } from './span.js';

/** Labels and URLs are judged in this library, which tells a placeholder from a password. */
const DONE_HERE = /-(?:aws|basicauth|database-connection-string)$/;

let reported: Span[] = [];

const context: SecretLintRuleContext = {
  sharedOptions: {},
  createTranslator: () => (messageId) => ({ message: '', messageId: String(messageId), data: undefined }),
  report: ({ range }) => reported.push(range),
  ignore: () => undefined,
};

/**
 * The rules are called directly: secretlint's runner keeps profiling marks for every text for ever, so that a server
 * would grow and slow down. Filters are left out, since they let a comment in the text turn the detection off.
 */
const scanners = rules.flatMap((rule) =>
  rule.meta.type === 'scanner' && !DONE_HERE.test(rule.meta.id) ? rule.create(context, {}) : [],
);

/** The providers' keys that secretlint's recommended rules know. */
export function secretlintSpans(content: string): Span[] {
  reported = [];
  const source = { content, contentType: 'text', ext: '' } as SecretLintSourceCode;
  // A rule is asynchronous only when it is given a file to read.
  for (const scanner of scanners) void scanner.file?.(source);
  return reported;
}
