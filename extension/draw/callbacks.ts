type Callback = (argument: unknown) => void;

/**
 * Keeps the callbacks that the page gives to a scheduling function of the browser, and gives the way to run them.
 * Each runs once: in the browser's own time or in ours, whichever comes first.
 */
export function supplyCallbacks(requestName: string, cancelName: string, argument: () => unknown): () => void {
  const request: (callback: Callback, options?: unknown) => number = Reflect.get(window, requestName).bind(window);
  const cancel: (id: number) => void = Reflect.get(window, cancelName).bind(window);
  const pending = new Map<number, Callback>();
  Reflect.set(window, requestName, (callback: Callback, options?: unknown): number => {
    const id: number = request((given) => pending.delete(id) && callback(given), options);
    pending.set(id, callback);
    return id;
  });
  Reflect.set(window, cancelName, (id: number): void => {
    pending.delete(id);
    cancel(id);
  });
  return () => {
    for (const [id, callback] of [...pending]) {
      if (!pending.delete(id)) continue;
      cancel(id);
      try {
        callback(argument());
      } catch (error) {
        reportError(error);
      }
    }
  };
}
