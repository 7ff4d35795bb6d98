import { describeError } from '../../../shared/errors.js';
import type { Client, Turn } from '../../index.js';
import { toRequestError } from './errors.js';
import type { Updates } from './updates.js';

export const SIGNED_OUT = {
  ...describeError('signed_out', 'The browser is not signed in to ChatGPT.'),
  fix: 'Sign in there, then send the prompt again.',
};

/** What each connected browser last showed: true, false, or nothing if no tab can tell. */
export async function signInsOf(client: Client, wanted?: string): Promise<(boolean | undefined)[]> {
  const { providers } = await client.status();
  return providers
    .filter(({ connected, account }) => connected && account === (wanted ?? account))
    .map(({ signedIn }) => signedIn);
}

/** An unsent turn is withdrawn when the browser is signed out, since the editor will send the prompt again. */
export async function explainWait(client: Client, turn: Turn, updates: Updates): Promise<void> {
  if (turn.waitingFor === 'login') {
    // With no `retryAt` the browser is being tried again, and the sign-out may be over.
    if (!turn.retryAt) return;
    const isSignedInAgain = (await signInsOf(client, turn.account)).includes(true);
    const after = isSignedInAgain ? turn : await client.cancel(turn.key);
    if (after.state === 'not_sent') throw toRequestError(SIGNED_OUT, after);
  }
  if (!turn.waitingFor || !turn.error) return;
  const where = turn.waitingFor === 'approval' && turn.conversationUrl ? ` ${turn.conversationUrl}` : '';
  updates.note(`Waiting: ${turn.error.message} ${turn.error.fix.replaceAll('KEY', turn.key)}${where}`);
}
