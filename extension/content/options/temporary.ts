import { placeOf } from '../../../shared/place.js';
import { isChosen, isInside } from '../page/dom/find.js';
import { wordsOf } from '../page/dom/text.js';
import { until } from '../page/dom/until.js';
import type { Page } from '../page/page.js';
import { outsideTurns, type View } from '../page/view.js';
import { refuse } from '../refuse.js';
import type { Option, Setting } from './option.js';

const SIGN_DEADLINE_MS = 3000;
const TEMPORARY =
  /tempor[aáä]|éphémère|tijdelijk|tymczas|geçici|sementara|tạm thời|tillfällig|временн|тимчасов|一時|临时|臨時|暫[存時]|임시/i;

/** The documents whose chat began as temporary. A chat stays what it began as, though its heading goes. */
const begunAsTemporary = new WeakSet<Page>();

/** A lasting chat has a button with the same words, so a control counts only while it is switched on. */
function showsSign(view: View): boolean {
  const says = (part: Element): boolean =>
    TEMPORARY.test(isChosen(part) ? `${part.ariaLabel} ${wordsOf(part)}` : wordsOf(part, 'button,a,[role="tooltip"]'));
  return (
    outsideTurns(view, view.site.temporarySign).length > 0 ||
    outsideTurns(view, view.site.temporaryLabel).some((part) => !isInside(part, 'nav') && says(part))
  );
}

/** Without the sign, the button that offers a temporary chat shows that this one is not. */
const offersMode = (view: View): boolean =>
  outsideTurns(view, 'button').some(
    (button) => !isInside(button, 'nav') && TEMPORARY.test(`${button.ariaLabel} ${wordsOf(button)}`),
  );

/** No sign is recorded for every layout, so the address counts wherever the page does not contradict it. */
function isTemporary(page: Page): boolean {
  const view = page.view();
  if (placeOf(page.url()).kind !== 'temporary') return false;
  return !view || showsSign(view) || !offersMode(view) || (begunAsTemporary.has(page) && !!page.lastExchange());
}

function check({ page, wanted }: Setting): void {
  if (!wanted.temporary) return;
  if (!isTemporary(page)) refuse('temporary_unavailable', 'The page shows that this chat is not temporary.');
  begunAsTemporary.add(page);
}

export const temporary: Option = {
  async set(setting) {
    if (setting.wanted.temporary) await until(() => isTemporary(setting.page), SIGN_DEADLINE_MS);
    check(setting);
  },
  readBack: (setting) => () => check(setting),
};
