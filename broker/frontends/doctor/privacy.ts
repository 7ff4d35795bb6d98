import { homedir, userInfo } from 'node:os';
import { basename, resolve } from 'node:path';
import { resolveTyped } from '../../home.js';

/** By what stands in their place. */
export type PersonalWords = Record<string, (string | undefined)[]>;

const EMAIL = /[\w.+-]+@[A-Za-z][\w-]*(?:\.[\w-]+)+/.source;
const PATTERNS: [RegExp, string][] = [
  // Under WSL the Windows user has a name of their own, and it may have spaces.
  [/(?<=\\Users\\|\/mnt\/\w\/Users\/)[^\\/]+/gi, '<user>'],
  [/(?<=\/(?:Users|home)\/)[^/\s]+(?=\/)/g, '<user>'],
  [/(?<=chatgpt\.com\/)(c|g|share)\/[\w/%:-]+/g, '<chat>'],
  [/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/gi, '<id>'],
];

function loginName(): string | undefined {
  try {
    return userInfo().username;
  } catch {
    // A container may run as a user who has no entry.
    return undefined;
  }
}

export function wordsOfThisMachine(): PersonalWords {
  const { TABTETHER_HOME, USER, USERNAME } = process.env;
  return {
    $TABTETHER_HOME: [TABTETHER_HOME && resolveTyped(TABTETHER_HOME)],
    '~': [resolve(homedir())],
    '<user>': [loginName(), USER, USERNAME, basename(homedir())],
  };
}

/** Gives a function that takes these words, and whatever looks personal, out of a text. */
export function scrubber(words: PersonalWords): (text: string) => string {
  const standIns = new Map<string, string>();
  for (const [standIn, list] of Object.entries(words)) {
    for (const word of list) if (word && /[\p{L}\p{N}]/u.test(word) && !standIns.has(word)) standIns.set(word, standIn);
  }
  const escaped = [...standIns.keys()]
    .sort((one, other) => other.length - one.length)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const known = new RegExp(`(?<![A-Za-z\\d])(${[EMAIL, ...escaped].join('|')})(?![A-Za-z\\d])`, 'g');
  return (text) =>
    PATTERNS.reduce(
      (rest, [pattern, standIn]) => rest.replace(pattern, standIn),
      text.replace(known, (word) => standIns.get(word) ?? '<email>'),
    );
}
