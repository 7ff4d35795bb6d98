// What has to be remembered about Stop, because the page does not go on showing it.

import { readEditor } from './composer/editor.js';
import { controls } from './controls.js';
import { isEnabled } from './dom/find.js';
import { partsOf, type View } from './view.js';

let stoppedId: string | undefined;
let turnWithStop: Element | undefined;

/** Classic and September's Shell draw a stopped answer as they draw a whole one. Only the press tells them apart. */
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

/** A file alone enables Send too, and a send empties the editor before the page draws Stop again. */
const hasDraft = (view: View): boolean =>
  controls(view, 'editor').some((editor) => readEditor(editor, view.site.pill)) ||
  controls(view, 'send').some(isEnabled);

/** For the last turn. A draft puts Send in Stop's place, so a Stop that was there is `covered` while there is one. */
export function stopFor(view: View, turn: Element | undefined): 'shown' | 'covered' | undefined {
  if (controls(view, 'stop').length > 0) {
    turnWithStop = turn;
    return 'shown';
  }
  const wasShown = turn !== undefined && turn === turnWithStop;
  if (wasShown && hasDraft(view)) return 'covered';
  turnWithStop = undefined;
  return undefined;
}
