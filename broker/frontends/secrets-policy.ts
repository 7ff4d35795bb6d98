// An agent or an editor sends a secret only if the person who started its server has allowed that.
import { hasCode, TabtetherError } from '../../shared/errors.js';

/** Replaces the advice to give --allow-secrets, which the caller of a server cannot follow. */
export function withServerAdvice(error: unknown, command: 'mcp' | 'acp'): unknown {
  if (!hasCode(error, 'secret_found')) return error;
  const fix = `Leave the secret out, and do not pass it on in another form. Only the user can allow it, by starting the server as \`tabtether ${command} --allow-secrets\`.`;
  return new TabtetherError('secret_found', error.message, { fix });
}
