/** Gives the switch that makes a hidden document say that it is visible. */
export function supplyVisibility(): (isOn: boolean) => void {
  let isVisible = false;
  for (const [name, shown] of [
    ['hidden', false],
    ['visibilityState', 'visible'],
  ] as const) {
    const own = Object.getOwnPropertyDescriptor(Document.prototype, name);
    Object.defineProperty(Document.prototype, name, {
      ...own,
      get(this: Document): unknown {
        return isVisible ? shown : own?.get?.call(this);
      },
    });
  }
  // The browser's own event would tell the page of a change that it cannot see.
  const swallow = (event: Event): unknown => isVisible && event.isTrusted && event.stopImmediatePropagation();
  addEventListener('visibilitychange', swallow, true);
  return (isOn) => {
    const wasHidden = document.hidden;
    isVisible = isOn;
    if (document.hidden !== wasHidden) document.dispatchEvent(new Event('visibilitychange', { bubbles: true }));
  };
}
