import { conversationIdOf, placeOf } from '../../../shared/place.js';
import { blocksOthers, isLimit } from '../../../shared/troubles.js';
import type { Trouble } from '../../../shared/wire/answer.js';
import { formOf } from './controls.js';
import { allFrom, isInside, only, shown } from './dom/find.js';
import { wordsOf } from './dom/text.js';
import { pageNotices, troubleOf } from './notices.js';
import { questionIn } from './pending-work.js';
import type { Selectors } from './selectors.js';
import { outsideTurns, partsOf, type View } from './view.js';
import { ARCHIVED, QUESTIONS, trouble, troubleIn } from './wording.js';

type Site = Selectors['site'];

const MAX_LOAD_FAILURE_LENGTH = 300;
const EDITORS = 'textarea,[contenteditable="true"]';
const TRY_AGAIN = /try again|retry|erneut|novamente|réessayer|de nuevo|reintentar|повтор|再試行|重试|다시 시도/i;
const UNARCHIVE = /archiv|arquiv|архив|アーカイブ|归档|封存|보관/i;

const wordedButtons = (root: Element): HTMLElement[] =>
  shown(root, 'button').filter((button) => wordsOf(button) && !isInside(button, 'header,nav'));

export function isSignedOut(view: View | undefined, site: Site): boolean {
  // A draft can hold a link to a login page, and so can a message in a layout that is not known.
  const isQuoted = (sign: Element): boolean =>
    isInside(sign, '[contenteditable]') || (sign instanceof HTMLAnchorElement && !isOwnAddress(sign));
  return !!view?.layout.isSignedOut || outsideTurns(view, site.signedOut).some((sign) => !isQuoted(sign));
}

function isOwnAddress({ hostname }: HTMLAnchorElement): boolean {
  return hostname === location.hostname || hostname.endsWith('.openai.com');
}

function isChallenged(view: View | undefined, site: Site): boolean {
  // A conversation can have this title, and a healthy page can hold a frame of no size.
  if (!view && /^just a moment(…|\.{3})$/i.test(document.title)) return true;
  return outsideTurns(view, site.challenge).some((sign) => sign.localName !== 'iframe' || sign.clientHeight > 1);
}

function dialogTrouble(view: View | undefined, site: Site): Trouble | undefined {
  const limit = shown(document, site.rateLimit)[0];
  if (limit) return { ...troubleIn(limit, 'rate_limit'), code: 'rate_limit' };
  const dialog = outsideTurns(view, site.dialog).findLast((one) => allFrom(one, site.approval).length === 0);
  const found = dialog && troubleIn(dialog, 'dialog_open');
  return found && !blocksOthers(found.code) && found.code !== 'approval_needed'
    ? { ...found, code: 'dialog_open' }
    : found;
}

/** The notice may have no role. Then it is all that the page shows: a sentence and one button, with no composer. */
function loadFailure(view: View | undefined): Trouble | undefined {
  const main = only(shown(document, 'main'));
  if (!main || !conversationIdOf(location.href)) return undefined;
  const hasEditor = shown(main, EDITORS).length > 0;
  // In an unknown layout, the wording could be a message's.
  if (hasEditor && !view) return undefined;
  const words = wordsOf(main, 'form,button,header');
  if (!words || words.length > MAX_LOAD_FAILURE_LENGTH) return undefined;
  const button = only(wordedButtons(main));
  const isLoneNotice = !hasEditor && !!button?.parentElement && !!wordsOf(button.parentElement, 'button');
  const found = troubleIn(main, isLoneNotice ? 'cannot_load' : 'turn_failed');
  return found.code === 'cannot_load' ? found : undefined;
}

/** A project's page that fails shows one button, and perhaps a sentence. */
function projectFailure(view: View | undefined): Trouble | undefined {
  const { kind, projectId } = placeOf(location.href);
  const root = only(shown(document, 'main')) ?? document.body;
  if (kind !== 'new' || !projectId || !root || document.readyState === 'loading') return undefined;
  const button = only(wordedButtons(root));
  if (!button || shown(root, EDITORS).length > 0 || wordsOf(root, 'nav').length > MAX_LOAD_FAILURE_LENGTH)
    return undefined;
  // A known layout has buttons of its own while it loads.
  if (view && !TRY_AGAIN.test(wordsOf(button))) return undefined;
  return trouble('cannot_load', `The page of the project ${projectId} did not load.`);
}

/** An archived chat has a button to unarchive it in the composer's place. */
function archivedNotice(view: View | undefined): Trouble | undefined {
  if (!view || formOf(view)) return undefined;
  const isOffer = (button: Element): boolean => !isInside(button, view.css.turn) && UNARCHIVE.test(wordsOf(button));
  return wordedButtons(document.body).some(isOffer) ? ARCHIVED : undefined;
}

export function blockerOf(view: View | undefined, site: Site): Trouble | undefined {
  if (isChallenged(view, site)) return trouble('challenge', 'ChatGPT asks for a check that the visitor is human.');
  if (isSignedOut(view, site)) return trouble('signed_out', 'ChatGPT is signed out.');
  const dialog = dialogTrouble(view, site);
  if (dialog) return dialog;
  const last = view && partsOf(view).at(-1);
  const question = view && last && questionIn(view, last);
  if (question) return QUESTIONS[question];
  const notices = [view && last && troubleOf(view, last, true), ...pageNotices(view, site)];
  const lasting = notices.find((notice) => isLimit(notice?.code) || notice?.code === 'conversation_full');
  if (lasting || last) return lasting ?? archivedNotice(view);
  return notices.find((notice) => notice?.code === 'cannot_load') ?? loadFailure(view) ?? projectFailure(view);
}
