// A client on another machine shares no files with the broker, so no path may pass in either direction.

import { TabtetherError } from '../../../shared/errors.js';
import type { Artifact } from '../../../shared/wire/answer.js';
import type { AskParams } from '../../../shared/wire/ask.js';
import type { Params } from '../../../shared/wire/methods.js';

export function refusePaths(method: string, params: unknown): void {
  const requests =
    method === 'ask' || method === 'steer'
      ? [params as AskParams]
      : method === 'ask_many'
        ? (params as Params<'ask_many'>).requests
        : [];
  if (!requests.some(({ uploads }) => uploads?.some((upload) => 'path' in upload))) return;
  throw new TabtetherError('invalid_request', "A remote client cannot upload from a path on the broker's machine.", {
    fix: 'Send the bytes, with `file_write` or as `base64`.',
  });
}

/** A replacer for `JSON.stringify`. */
export function withoutPaths(name: string, value: unknown): unknown {
  return name === 'artifacts' && Array.isArray(value)
    ? value.map(({ path, ...artifact }: Artifact) => artifact)
    : value;
}
