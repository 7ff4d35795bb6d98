// Runs in the page: the page witness as the global `page`, with the options and checks that work on it.

import { checkPage } from '../../../extension/content/commands/diagnose.js';
import { readPicker } from '../../../extension/content/commands/list-models.js';
import { runCommand } from '../../../extension/content/commands/run.js';
import { Watchers } from '../../../extension/content/conversation/watchers.js';
import { Witnesses } from '../../../extension/content/conversation/witnesses.js';
import { setOptions } from '../../../extension/content/options/index.js';
import { mode, modeOf } from '../../../extension/content/options/mode.js';
import { PickerKeeper } from '../../../extension/content/options/picker-keeper.js';
import { createPage } from '../../../extension/content/page/create-page.js';
import { createStreamView } from '../../../extension/content/stream/create-stream-view.js';

const page = createPage();

function passes(check) {
  try {
    check();
    return true;
  } catch {
    return false;
  }
}

let context;

/** Runs a command by the page alone. In place of the broker, `beforePermit` runs and every permit is granted. */
function command(fields, beforePermit = () => {}) {
  if (!context) {
    const witnesses = new Witnesses(page, createStreamView(), false);
    const link = { nextChance: () => new Promise(() => {}), deliver: async () => {} };
    const picker = new PickerKeeper(witnesses, link);
    context = {
      witnesses,
      link,
      picker,
      watchers: new Watchers(witnesses, link, 'page'),
      isCurrent: () => true,
      frames: { stalls: () => 0, awaitDrawn: async () => true },
    };
  }
  context.link.call = async (method, { nonce }) => {
    if (method === 'note_choice') return {};
    if (method !== 'arm') return new Promise(() => {});
    await beforePermit();
    return { nonce };
  };
  return runCommand(context, fields);
}

globalThis.page = Object.assign(page, {
  command,
  mode: () => modeOf(page.view()),
  setMode: (name) => mode.set({ page, wanted: { work: name === 'work' }, isNewChat: true }),
  readPicker: () => readPicker(page.view()),
  diagnose: () => checkPage(page.view(), page.selectors()),
  choose: (wanted) =>
    setOptions({ page, wanted, isNewChat: false }).then(
      (check) => ({ isStillChosen: () => passes(check) }),
      ({ trouble }) => ({ refusal: trouble }),
    ),
});
