import { onMutation } from './until.js';

const ADDRESS_POLL_MS = 1000;

export function onChange(listener: () => void): () => void {
  const stopObserving = onMutation(listener);
  let address = location.href;
  const checkAddress = (): void => {
    if (address === location.href) return;
    address = location.href;
    listener();
  };
  // The address can change with no mutation, and only the Navigation API tells a content script. Firefox may lack it.
  const { navigation } = window as { navigation?: EventTarget };
  navigation?.addEventListener('currententrychange', checkAddress);
  const poll = navigation ? undefined : setInterval(checkAddress, ADDRESS_POLL_MS);
  document.addEventListener('readystatechange', listener);
  return () => {
    document.removeEventListener('readystatechange', listener);
    stopObserving();
    navigation?.removeEventListener('currententrychange', checkAddress);
    clearInterval(poll);
  };
}
