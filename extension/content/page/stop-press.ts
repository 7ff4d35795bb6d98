// Classic and September's Shell draw a stopped answer as they draw a whole one. Only the press tells them apart.
import { controls, partsOf, type View } from './view.js';

let stoppedId: string | undefined;

export function watchStopPresses(currentView: () => View | undefined): void {
  const note = ({ target }: Event): void => {
    const view = currentView();
    if (view && controls(view, 'stop').some((button) => button.contains(target as Node)))
      stoppedId = partsOf(view).at(-1)?.userMessageId;
  };
  document.addEventListener('click', note, { capture: true, passive: true });
}

export function wasStopPressedFor(userMessageId: string | undefined): boolean {
  return userMessageId !== undefined && userMessageId === stoppedId;
}
