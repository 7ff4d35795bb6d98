// Stands in for the browser's drawing of a hidden tab. It is installed only in tabtether's own tabs, and changes nothing
// until the worker sends frames, which it does where the debugger cannot be used.

import { DRAW_CONTROL, isOwnTab, OWN_TAB_KEY, OWN_TAB_MARK } from '../draw-events.js';
import { supplyCallbacks } from './callbacks.js';
import { supplyIntersections } from './intersections.js';
import { supplyVisibility } from './visibility.js';

/** Measuring where elements are makes the browser lay the page out. */
const FRAMES_PER_MEASUREMENT = 4;

function install(): void {
  const setVisible = supplyVisibility();
  const runFrameCallbacks = supplyCallbacks('requestAnimationFrame', 'cancelAnimationFrame', () => performance.now());
  const idle = () => ({ didTimeout: false, timeRemaining: () => 10 });
  const runIdleCallbacks = supplyCallbacks('requestIdleCallback', 'cancelIdleCallback', idle);
  const measure = supplyIntersections();
  let frames = 0;
  addEventListener(DRAW_CONTROL, (event) => {
    const isOn = (event as CustomEvent<unknown>).detail === 'frame';
    event.preventDefault();
    setVisible(isOn);
    if (!isOn) return;
    runFrameCallbacks();
    measure(frames++ % FRAMES_PER_MEASUREMENT === 0);
    runIdleCallbacks();
  });
}

const isMarked = location.hash === OWN_TAB_MARK;
if (isMarked) history.replaceState(history.state, '', location.pathname + location.search);
if (isMarked || isOwnTab()) install();
if (isMarked) sessionStorage.setItem(OWN_TAB_KEY, '');
