/** From the true geometry: a page that is told that everything is in view loads more history than it needs. */
function entryFor(target: Element, root: IntersectionObserver['root']): IntersectionObserverEntry {
  const box = target.getBoundingClientRect();
  const rootBounds =
    root instanceof Element ? root.getBoundingClientRect() : new DOMRect(0, 0, innerWidth, innerHeight);
  const [left, top] = [Math.max(box.left, rootBounds.left), Math.max(box.top, rootBounds.top)];
  const [width, height] = [Math.min(box.right, rootBounds.right) - left, Math.min(box.bottom, rootBounds.bottom) - top];
  const isIntersecting = width >= 0 && height >= 0 && target.getClientRects().length > 0;
  const area = box.width * box.height;
  return {
    target,
    rootBounds,
    isIntersecting,
    time: performance.now(),
    boundingClientRect: box,
    intersectionRect: isIntersecting ? new DOMRect(left, top, width, height) : new DOMRect(),
    intersectionRatio: isIntersecting ? (area > 0 ? (width * height) / area : 1) : 0,
  };
}

/** Gives the way to tell the page's observers of their new targets and, with `isFull`, of every target that has moved. */
export function supplyIntersections(): (isFull: boolean) => void {
  const observing = new Set<Observer>();

  class Observer extends IntersectionObserver {
    /** By target: whether it was in view when the page was last told. */
    readonly #told = new Map<Element, boolean | undefined>();
    readonly #callback: IntersectionObserverCallback;

    constructor(callback: IntersectionObserverCallback, options?: IntersectionObserverInit) {
      super(callback, options);
      this.#callback = callback;
    }

    override observe(target: Element): void {
      super.observe(target);
      if (!this.#told.has(target)) this.#told.set(target, undefined);
      observing.add(this);
    }

    override unobserve(target: Element): void {
      super.unobserve(target);
      if (this.#told.delete(target) && this.#told.size === 0) observing.delete(this);
    }

    override disconnect(): void {
      super.disconnect();
      this.#told.clear();
      observing.delete(this);
    }

    static tell(observer: Observer, isFull: boolean): void {
      const news = [...observer.#told].flatMap(([target, wasInView]) => {
        const entry = isFull || wasInView === undefined ? entryFor(target, observer.root) : undefined;
        return entry && entry.isIntersecting !== wasInView ? entry : [];
      });
      for (const { target, isIntersecting } of news) observer.#told.set(target, isIntersecting);
      // In a microtask of its own, so that a callback that throws does not stop the others.
      if (news.length > 0) queueMicrotask(() => observer.#callback(news, observer));
    }
  }

  window.IntersectionObserver = Observer;
  return (isFull) => {
    for (const observer of observing) Observer.tell(observer, isFull);
  };
}
