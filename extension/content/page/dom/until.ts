export const ANY_MUTATION = { subtree: true, childList: true, characterData: true, attributes: true };

/** Lets the page run its observers and queued work. Unlike a timer, this is not slowed in a hidden tab. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(0);
  });
}

export function onMutation(listener: () => void): () => void {
  const observer = new MutationObserver(() => listener());
  observer.observe(document, ANY_MUTATION);
  return () => observer.disconnect();
}

/** Gives the first truthy reading, or `undefined` at the deadline. */
export async function until<T>(read: () => T, deadlineMs: number): Promise<NonNullable<T> | undefined> {
  const now = read();
  if (now) return now;
  const reading = await new Promise<T>((resolve) => {
    const finish = (value: T): void => {
      stop();
      clearTimeout(timer);
      resolve(value);
    };
    const timer = setTimeout(() => finish(read()), deadlineMs);
    const stop = onMutation(() => {
      const value = read();
      if (value) finish(value);
    });
  });
  // A timer set from a timer counts as chained, and a hidden tab runs those once a minute.
  await nextTask();
  return reading || undefined;
}
