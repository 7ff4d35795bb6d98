import { setTimeout as pause } from 'node:timers/promises';
import { TabtetherError } from '../../shared/errors.js';
import type { Attention, ProviderInfo } from '../../shared/wire/status.js';
import type { Client } from '../client/client.js';

const POLL_MS = 250;

export interface SignInWait {
  signal?: AbortSignal;
  /** The default is no limit. */
  timeoutMs?: number;
  /** Only this provider counts. */
  providerId?: string;
  /** Told what is still missing, each time that changes. */
  onProgress?: (message: string) => void;
}

function whatIsMissing(connected: ProviderInfo[], attention: Attention[]): TabtetherError {
  const mismatch = attention.find(({ code }) => code === 'version_mismatch');
  if (connected.length === 0 && mismatch) return TabtetherError.from(mismatch);
  if (connected.length === 0)
    return new TabtetherError('provider_disconnected', 'The extension has not connected yet.');
  if (connected.some((provider) => provider.signedIn === false)) {
    return new TabtetherError('signed_out', 'The extension is connected. Sign in to ChatGPT.');
  }
  return new TabtetherError('signed_out', 'The extension is connected. Open https://chatgpt.com in that browser.');
}

/** Gives the first provider with a signed-in tab. When the time is up, it throws what is still missing. */
export async function waitForSignedInTab(
  client: Pick<Client, 'status'>,
  { signal, timeoutMs = Number.POSITIVE_INFINITY, providerId, onProgress }: SignInWait = {},
): Promise<ProviderInfo> {
  const deadline = Date.now() + timeoutMs;
  for (let told: string | undefined; ; await pause(POLL_MS, undefined, { signal })) {
    signal?.throwIfAborted();
    const { providers, attention } = await client.status();
    const connected = providers.filter(({ id, connected }) => connected && id === (providerId ?? id));
    const ready = connected.find((provider) => provider.signedIn);
    if (ready) return ready;
    const missing = whatIsMissing(connected, attention);
    if (Date.now() >= deadline) throw missing;
    if (missing.message !== told) onProgress?.(missing.message);
    told = missing.message;
  }
}
