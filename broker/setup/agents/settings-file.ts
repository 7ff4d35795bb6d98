// An agent's own settings, of which only our server's entry is ever changed.

import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { applyEdits, modify, type ParseError, parse } from 'jsonc-parser';
import { parse as parseToml, stringify as stringifyToml } from 'smol-toml';
import * as z from 'zod/mini';
import { TabtetherError } from '../../../shared/errors.js';
import { decodeText } from '../../decode-text.js';
import { putFile } from '../../platform/files.js';
import { type Entry, type KnownAgent, SERVER_NAME } from './known-agents.js';

type Fields = Record<string, unknown>;

const Words = z.array(z.string());
const Variables = z.optional(z.record(z.string(), z.string()));
const Stored = z.object({
  command: z.union([z.string(), Words]),
  args: z.optional(Words),
  env: Variables,
  environment: Variables,
});

const textOf = (file: string): string => (existsSync(file) ? decodeText(readFileSync(file)) : '');

function parseSettings(file: string): Record<string, Record<string, Fields | undefined> | undefined> {
  try {
    const text = textOf(file);
    if (file.endsWith('.toml')) return parseToml(text) as ReturnType<typeof parseSettings>;
    const errors: ParseError[] = [];
    const settings = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors[0]) throw new Error(`there is a mistake in line ${text.slice(0, errors[0].offset).split('\n').length}`);
    return settings ?? {};
  } catch (error) {
    throw new TabtetherError('config_invalid', `${file} cannot be read: ${(error as Error).message.split('\n')[0]}.`, {
      fix: 'Correct that file, which was left as it is, and run the command again.',
    });
  }
}

/** The server's entry as the file has it. */
export const fieldsIn = ({ file, table }: KnownAgent): Fields | undefined => parseSettings(file)[table]?.[SERVER_NAME];

export function entryIn(agent: KnownAgent): Entry | undefined {
  const stored = Stored.safeParse(fieldsIn(agent)).data;
  if (!stored) return undefined;
  const [command = '', ...args] = [stored.command, stored.args ?? []].flat();
  return { command, args, env: stored.environment ?? stored.env ?? {} };
}

export function fieldsOf({ hasCommandList }: KnownAgent, { command, args, env }: Entry): Fields {
  return hasCommandList ? { command: [command, ...args], environment: env } : { command, args, env };
}

/** Settings are often a link into a repository of dotfiles, and may hold tokens, so both link and mode are kept. */
function rewrite(file: string, text: string): void {
  if (existsSync(file)) putFile(realpathSync(file), text, statSync(file).mode);
  else putFile(file, text, 0o600);
}

/** Sets these fields of the entry in a JSON file, or removes the entry. Comments stay. */
export function editJson({ file, table }: KnownAgent, fields: Fields | undefined): void {
  let text = textOf(file);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  const changes = fields
    ? Object.entries(fields).map(([name, value]) => ({ path: [name], value }))
    : [{ path: [], value: undefined }];
  for (const { path, value } of changes) {
    text = applyEdits(text, modify(text, [table, SERVER_NAME, ...path], value, { formattingOptions }));
  }
  rewrite(file, text);
}

/** Adds fields to the table that Codex has just written, which has none of them. */
export function extendToml({ file, table }: KnownAgent, fields: Fields): void {
  if (Object.keys(fields).length === 0) return;
  const heading = `[${table}.${SERVER_NAME}]`;
  const [own = '', ...subtables] = stringifyToml({ [table]: { [SERVER_NAME]: fields } }).split(/^(?=\[)/m);
  const isHeaded = own.startsWith(heading);
  const text = textOf(file).replace(heading, () => (isHeaded ? own.trimEnd() : heading));
  rewrite(file, [text, ...(isHeaded ? [] : [own]), ...subtables].join('\n'));
}
