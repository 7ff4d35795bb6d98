import { afterEach, expect, test, vi } from 'vitest';
import browser from 'webextension-polyfill';
import { reloadAfterUpgrade } from '../../../extension/background/self-reload.js';
import { BUILD, IS_MANAGED } from '../../../shared/version.js';

vi.mock('webextension-polyfill', () => {
  const stored = {};
  const local = {
    get: async () => ({ ...stored }),
    set: async (values) => Object.assign(stored, values),
    remove: async (key) => delete stored[key],
  };
  return { default: { storage: { local }, runtime: { getURL: (path) => path, reload: vi.fn() } } };
});

afterEach(() => vi.unstubAllGlobals());

test('a refused extension reloads once for each new build in its folder, and otherwise never', async () => {
  let tell;
  reloadAfterUpgrade({ onStatus: (listener) => (tell = listener) });
  async function reloadsAfter(code, inFolder) {
    browser.runtime.reload.mockClear();
    vi.stubGlobal('fetch', async () => ({ text: async () => inFolder }));
    tell(code ? { connected: false, problem: { code } } : { connected: true });
    await new Promise(setImmediate);
    return browser.runtime.reload.mock.calls.length;
  }
  expect(await reloadsAfter('version_mismatch', BUILD)).toBe(0);
  expect(await reloadsAfter('broker_unavailable', 'next')).toBe(0);
  expect(await reloadsAfter('version_mismatch', 'next')).toBe(1);
  expect(await reloadsAfter('version_mismatch', 'next')).toBe(0);
  expect(await reloadsAfter('version_mismatch', 'later')).toBe(1);
  expect(await reloadsAfter(undefined, 'later')).toBe(0);
  expect(await reloadsAfter('version_mismatch', 'later')).toBe(1);
  await browser.storage.local.set({ [IS_MANAGED]: true });
  expect(await reloadsAfter('version_mismatch', 'latest')).toBe(0);
});
