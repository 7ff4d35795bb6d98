import { secretByName } from './secret-names.js';

/** Where a text holds a secret. It never has the secret itself. */
export interface Secret {
  /** What it looks like, such as `a private key`. */
  kind: string;
  line: number;
}

/** What secretlint's preset passes over. Every repetition is bounded, so that the time is linear in the text. */
const MORE_RULES: [string, RegExp][] = [
  ['a private key', /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?!-----)[\s\S]){0,200}?[A-Za-z\d+/]{40}/],
  ['a private key', /PuTTY-User-Key-File-\d: |AGE-SECRET-KEY-1[A-Z\d]{58}|client-key-data: [A-Za-z\d+/]{40}/],
  ['a credential (aws)', /\b(?:AKIA|ASIA)(?![A-Z\d]{9}EXAMPLE)[A-Z\d]{16}\b/],
  ['a credential (azure)', /AccountKey=[A-Za-z\d+/]{86}==/],
  ['a credential (google)', /\bAIza[\w-]{35}(?![\w+/-])|\bGOCSPX-[\w-]{28}/],
  ['a credential (stripe)', /\b[sr]k_live_[A-Za-z\d]{24}/],
  ['a credential (bearer)', /\bBearer (?=[\w.~+/-]{0,31}\d)[\w.~+/-]{32}/],
  ['the state of Terraform', /"terraform_version": "[\d.]{1,20}",[\s+-]{1,20}"serial": /],
];

/** A line of a .env file that was piped or pasted, whose value has letters and digits and is no variable or path. */
const SETTING =
  /^[+ -]?(?:export )?[A-Z\d_]{0,60}(?:PASSWORD|SECRET|TOKEN|(?:API|ACCESS|SECRET|PRIVATE)_?KEY)=["']?((?![/.])[\w!#%&*+./=@^~-]{8,400})["']?(?=\s|$)/gm;
const isMadeUp = (value: string): boolean =>
  !/\d/.test(value) || !/[a-z]/i.test(value) || /your|example|change|xxx|1234|\.\.\./i.test(value);

/** A diff shows a file's lines under its name. */
const DIFF_HEADING = /^(?:\+\+\+|---) "?[a-z]\/([^\t\r\n"]{1,300})/gm;

/** Defaults and samples, such as `postgres://postgres:postgres@db` and `xoxb-your-token`. */
const PLACEHOLDER = /^[\w+:]+\/\/([^:@]+):(\1|secret|bar)@|^xox.-[a-z-]+$/;

/** No rule of the preset matches fewer characters in a row. Most prompts have no such word, and skip its loading. */
const LONG_WORD = /\S{16}/;

/** The preset passes over a token that follows a letter, as one does in Chinese, or after the `\n` of a JSON string. */
const LETTER_BEFORE_TOKEN = /(?:[\u0080-\uffff]|(?<=\\)[nrt])(?=[\w.-]{16})/g;

/** As `git diff --color` and `grep --color` put before a token, or into it. */
const COLOUR_CODE = /\p{Cc}\[[\d;]{0,20}[mK]/gu;

function lineAt(text: string, index: number): number {
  let line = 1;
  for (const end of text.matchAll(/\r\n?|\n/g)) {
    if (end.index >= index) break;
    line++;
  }
  return line;
}

/** The first secret in a text. `path` is that of its file, if it has one: some files are secret by their name. */
export async function findSecret(given: string, path = ''): Promise<Secret | undefined> {
  const text = given.replace(COLOUR_CODE, '');
  const byName = text && secretByName(path, text);
  if (byName) return { kind: byName, line: 1 };
  let first: { kind: string; index: number } | undefined;
  const report = (kind: string | undefined, index: number): void => {
    if (kind && index >= 0 && (!first || index < first.index)) first = { kind, index };
  };
  if (LONG_WORD.test(text)) {
    const { runSecretlint } = await import('./secretlint.js');
    await runSecretlint(text.replace(LETTER_BEFORE_TOKEN, '='), path, (kind, start, end) => {
      if (!PLACEHOLDER.test(text.slice(start, end))) report(kind, start);
    });
  }
  for (const [kind, pattern] of MORE_RULES) report(kind, text.search(pattern));
  for (const { 1: value = '', index } of text.matchAll(SETTING)) if (!isMadeUp(value)) report('a password', index);
  for (const { 1: name = '', index } of text.matchAll(DIFF_HEADING)) report(secretByName(name), index);
  return first && { kind: first.kind, line: lineAt(text, first.index) };
}
