// Runs in the page: the page witness as the global `page`, with the options and checks that work on it.
import { checkPage } from '../../../extension/content/commands/diagnose.js';
import { setOptions } from '../../../extension/content/options/index.js';
import { mode, modeOf } from '../../../extension/content/options/mode.js';
import { createPage } from '../../../extension/content/page/create-page.js';

const page = createPage();

function passes(check) {
  try {
    check();
    return true;
  } catch {
    return false;
  }
}

globalThis.page = Object.assign(page, {
  mode: () => modeOf(page.view()),
  setMode: (name) => mode.set({ page, wanted: { work: name === 'work' }, isNewChat: true }),
  diagnose: () => checkPage(page.view(), page.selectors()),
  choose: (wanted) =>
    setOptions({ page, wanted, isNewChat: false }).then(
      (check) => ({ isStillChosen: () => passes(check) }),
      ({ trouble }) => ({ refusal: trouble }),
    ),
});
