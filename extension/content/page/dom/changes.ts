import type { Changes } from '../page.js';
import { ANY_MUTATION } from './until.js';

const ADDRESS_POLL_MS = 1000;

export function onChange(listener: (isTyped?: boolean) => void): Changes {
  const observer = new MutationObserver(() => listener());
  const resume = (): void => observer.observe(document, ANY_MUTATION);
  let address = location.href;
  const checkAddress = (): void => {
    if (address === location.href) return;
    address = location.href;
    listener();
  };
  const listening = new AbortController();
  const { signal } = listening;
  resume();
  document.addEventListener('readystatechange', () => listener(), { signal });
  document.addEventListener('input', () => listener(true), { signal });
  // The address can change with no mutation, and only the Navigation API tells a content script. Firefox may lack it.
  const { navigation } = window as { navigation?: EventTarget };
  navigation?.addEventListener('currententrychange', checkAddress, { signal });
  const poll = navigation ? undefined : setInterval(checkAddress, ADDRESS_POLL_MS);
  return {
    // Without that API a mutation is the first sign of a new address, so none is skipped.
    skipMutations: () => navigation && observer.disconnect(),
    resume,
    stop() {
      observer.disconnect();
      listening.abort();
      clearInterval(poll);
    },
  };
}
