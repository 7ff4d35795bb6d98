// What the page waits for, and a tab that is never drawn does not get.

import { settings } from './runtime.js';

const nextFrame = () => new Promise((resolve) => requestAnimationFrame(resolve));

/** Runs `action` in the next frame, or at once on a page that needs no drawing. */
export function inFrame(action: () => void): void {
  if (settings.needsDrawing) requestAnimationFrame(action);
  else action();
}

async function awaitFirstDrawing(): Promise<void> {
  while (document.hidden) await new Promise((go) => document.addEventListener('visibilitychange', go, { once: true }));
  const inView = new Promise((resolve) => new IntersectionObserver(resolve).observe(document.body));
  const idle = new Promise((resolve) => requestIdleCallback(resolve, { timeout: 20 }));
  await Promise.all([nextFrame(), inView, idle]);
  firstDrawing = undefined;
}

/** Absent once the page may hydrate. */
export let firstDrawing: Promise<void> | undefined = settings.needsDrawing ? awaitFirstDrawing() : undefined;
