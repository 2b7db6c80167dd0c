import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';

export type Span = readonly [start: number, end: number];

/**
 * What secretlint's recommended rules find. They are called directly: its runner keeps profiling marks for
 * every text for ever, so that a server would grow and slow down. Filters are left out, since they let a
 * comment in the text turn the detection off.
 */
export function secretlintSpans(content: string): Span[] {
  const spans: Span[] = [];
  const context: SecretLintRuleContext = {
    sharedOptions: {},
    createTranslator: () => (messageId) => ({ message: '', messageId: String(messageId), data: undefined }),
    report: ({ range }) => spans.push(range),
    ignore: () => undefined,
  };
  const source = { content, contentType: 'text', ext: '' } as SecretLintSourceCode;
  for (const rule of rules) {
    if (rule.meta.type === 'scanner') void rule.create(context, { enableIDScanRule: true }).file?.(source);
  }
  return spans;
}
