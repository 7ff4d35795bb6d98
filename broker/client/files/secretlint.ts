import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';

/** A comment that silences a linter is no consent to send the file. */
const SCANNERS = rules.filter(({ meta }) => !meta.id.endsWith('filter-comments'));

/** secretlint's own runner keeps a profile that grows with every file, so its rules are called directly. */
export async function runSecretlint(
  content: string,
  filePath: string,
  report: (kind: string, start: number, end: number) => void,
): Promise<void> {
  for (const rule of SCANNERS) {
    const name = rule.meta.id.replace('@secretlint/secretlint-rule-', '');
    const kind = name === 'privatekey' ? 'a private key' : `a credential (${name})`;
    const context = {
      createTranslator: () => () => undefined,
      report: ({ range }: { range: [number, number] }) => report(kind, ...range),
    };
    const scanner = rule.create(context as unknown as SecretLintRuleContext, {});
    await scanner.file?.({ content, filePath } as SecretLintSourceCode);
  }
}
