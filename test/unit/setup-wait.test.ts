import { expect, test } from 'vitest';
import { waitForSignedInTab } from '../../broker/setup/index.js';

/** A client that gives each list of providers once, and then stays on the last. */
const reporting = (...lists) => ({
  status: async () => ({ providers: lists.length > 1 ? lists.shift() : lists[0], attention: [] }),
});
const provider = (fields = {}) => ({ id: 'p1', connected: true, ...fields });

test('it says each missing thing once, until a connected tab is signed in', async () => {
  const said = [];
  const client = reporting(
    [],
    [provider({ connected: false, signedIn: true })],
    [provider()],
    [provider({ signedIn: false })],
    [provider({ signedIn: true })],
  );
  expect(await waitForSignedInTab(client, { onProgress: (line) => said.push(line) })).toMatchObject({ id: 'p1' });
  expect(said).toEqual(
    ['not connected', 'Open https://chatgpt.com', 'Sign in'].map((part) => expect.stringContaining(part)),
  );
});

test('when the time is up, the error is what is still missing', async () => {
  const late = (providers, options = {}) => waitForSignedInTab(reporting(providers), { timeoutMs: 0, ...options });
  await expect(late([])).rejects.toMatchObject({ code: 'provider_disconnected' });
  await expect(late([provider({ signedIn: false })])).rejects.toMatchObject({ code: 'signed_out' });
  await expect(late([provider({ signedIn: true })], { providerId: 'p2' })).rejects.toMatchObject({
    code: 'provider_disconnected',
  });
});

test('a signal ends the wait', async () => {
  const stop = new AbortController();
  const waiting = waitForSignedInTab(reporting([]), { signal: stop.signal, onProgress: () => stop.abort() });
  await expect(waiting).rejects.toMatchObject({ name: 'AbortError' });
});
