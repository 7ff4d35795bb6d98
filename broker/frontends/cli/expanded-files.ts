import { existsSync } from 'node:fs';
import { TabtetherError } from '../../../shared/errors.js';

/** The paths that directly follow the value of a --file, as a shell leaves them when it expands a glob. */
function pathsAfterFileFlags(typed: string[]): string[] {
  const paths: string[] = [];
  for (const [at, word] of typed.entries()) {
    if (word !== '--file' && word !== '-f') continue;
    const later = typed.slice(at + 2);
    const end = later.findIndex((path) => path.startsWith('-') || !existsSync(path));
    paths.push(...later.slice(0, end === -1 ? undefined : end));
  }
  return paths;
}

/** Tells the prompt from the files among a command's `words`. `typed` is the whole command line. */
export function splitWords(
  words: string[],
  typed: string[],
  hasPromptFile: boolean,
): { prompt?: string; files: string[] } {
  const expanded = new Set(pathsAfterFileFlags(typed));
  const others = words.filter((word) => !expanded.has(word));
  if (others.length > 1) {
    throw new TabtetherError(
      'invalid_request',
      `Too many arguments: there can be one prompt, and there are ${others.length}.`,
      {
        fix: 'Put quotes around a prompt. `tabtether help ask` lists what is accepted.',
      },
    );
  }
  // A prompt of one word may happen to name a file, and must not be attached for that.
  const prompt = others[0] ?? (hasPromptFile ? undefined : words.at(-1));
  return { prompt, files: words.filter((word) => word !== prompt) };
}
