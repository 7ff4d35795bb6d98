import { setTimeout as pause } from 'node:timers/promises';
import { connect } from '../../client/client.js';
import { waitForSignedInTab } from '../../setup/index.js';

const POLL_MS = 50;

interface Enrolment {
  home?: string;
  account?: string;
  signal: AbortSignal;
  onProgress?: (message: string) => void;
}

/** Labels the provider as soon as the broker knows it, and then waits for the person to sign in. */
export async function enrolProvider(providerId: string, { home, account, signal, onProgress }: Enrolment) {
  const client = await connect({ home, via: '' });
  try {
    const isConnected = async () =>
      (await client.status()).providers.some(({ id, connected }) => connected && id === providerId);
    while (!(await isConnected())) await pause(POLL_MS, undefined, { signal });
    if (account !== undefined) await client.providers({ label: { id: providerId, account } });
    const provider = await waitForSignedInTab(client, { providerId, signal, onProgress });
    onProgress?.(`Ready: provider ${provider.id} is signed in, as the account ${provider.account}.`);
  } finally {
    await client.close();
  }
}
