import { TabtetherError } from '../../../shared/errors.js';
import { findSecret, type Secret } from './secrets.js';

const MOST_NAMED = 5;

export interface SecretFile extends Secret {
  /** `prompt` and `stdin` stand for those. */
  path: string;
  /** False if it is sent, which takes `allowSecrets`. */
  leftOut: boolean;
}

/** A text that cannot be left out, such as the prompt. Gives its first secret, or an empty list. */
export async function screenText(text: string, path = 'prompt'): Promise<SecretFile[]> {
  const secret = await findSecret(text, path);
  return secret ? [{ path, ...secret, leftOut: false }] : [];
}

export const describeSecret = ({ path, line, kind }: SecretFile): string => `${path}:${line} holds ${kind}`;

/** Throws `secret_found` unless the list is empty. */
export function refuseSecrets(secrets: SecretFile[]): void {
  if (secrets.length === 0) return;
  const named = secrets.slice(0, MOST_NAMED).map(describeSecret);
  if (secrets.length > MOST_NAMED) named.push(`and there are ${secrets.length - MOST_NAMED} more`);
  throw new TabtetherError('secret_found', `The request is refused: ${named.join('; ')}.`);
}
