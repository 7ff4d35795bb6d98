import { basename, extname } from 'node:path';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';

/** Where a file holds a secret. It never has the secret itself. */
export interface Secret {
  /** What it looks like, such as `a private key`. */
  kind: string;
  line: number;
}

/** The preset passes over short, encrypted and PGP keys, and over these two tokens. */
const MORE_RULES: [string, RegExp][] = [
  ['a private key', /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?!-----)[\s\S]){0,200}?[A-Za-z\d+/]{40}/],
  ['a credential (aws)', /\b(?:AKIA|ASIA)(?![A-Z\d]{9}EXAMPLE)[A-Z\d]{16}\b/],
  ['a credential (stripe)', /\b[sr]k_live_[A-Za-z\d]{24}/],
];
const ENVIRONMENT_FILE = /\.env$|^\.env\.(?!.*(example|sample|template|dist)$)/i;
const KEY_STORE = /\.(p12|pfx)$/i;

/** secretlint's own runner keeps a profile that grows with every file, so its rules are called directly. */
function scannersFor(report: (kind: string, index: number) => void) {
  // A comment that silences a linter is no consent to send the file.
  const scanning = rules.filter(({ meta }) => !meta.id.endsWith('filter-comments'));
  return scanning.map((rule) => {
    const name = rule.meta.id.replace('@secretlint/secretlint-rule-', '');
    const kind = name === 'privatekey' ? 'a private key' : `a credential (${name})`;
    const context = {
      createTranslator: () => () => undefined,
      report: ({ range }: { range: [number, number] }) => report(kind, range[0]),
    };
    return rule.create(context as unknown as SecretLintRuleContext, {});
  });
}

/** The first secret in a file, by its name or its text. */
export async function findSecret(path: string, content: string): Promise<Secret | undefined> {
  if (ENVIRONMENT_FILE.test(basename(path))) return { kind: 'the settings of a .env file', line: 1 };
  if (KEY_STORE.test(path)) return { kind: 'a private key', line: 1 };
  let first: { kind: string; index: number } | undefined;
  const report = (kind: string, index: number): void => {
    if (index >= 0 && (!first || index < first.index)) first = { kind, index };
  };
  const source = { content, filePath: path, ext: extname(path) } as SecretLintSourceCode;
  for (const scanner of scannersFor(report)) await scanner.file?.(source);
  for (const [kind, pattern] of MORE_RULES) report(kind, content.search(pattern));
  return first && { kind: first.kind, line: content.slice(0, first.index).split(/\r\n?|\n/).length };
}
