import { conversationIdOf, isProvisionalId, placeOf } from '../../../shared/place.js';
import { all, isShown, only, shown } from './dom/find.js';
import { wordsOf } from './dom/text.js';
import { outsideTurns, partsOf, turnsOf, type View } from './view.js';

/** A load brings ten turns. Whether those are exchanges or messages, fewer than five exchanges leave none behind. */
const SHORT_HISTORY = 5;
/** More room than this above the first turn stands for turns that are not mounted. */
const MAX_PADDING_PX = 150;

export function markupConversationId({ layout }: View): string | undefined {
  for (const name of layout.conversationIdAttributes ?? []) {
    const id = all(document, `[${name}]`)
      .findLast(isShown)
      ?.getAttribute(name)
      ?.replace(/^chatgpt:/, '');
    if (id && id !== 'true' && !isProvisionalId(id)) return id;
  }
  return undefined;
}

/** Turn numbers count from the oldest turn that was loaded, so they can only show that a turn is not the first. */
export function showsFirstExchange(view: View): boolean {
  const turns = turnsOf(view);
  const [first] = turns;
  if (!first || view.layout.followsAnother?.(first) || !turns.every((turn) => turn.matches(view.css.turn)))
    return false;
  const parts = partsOf(view);
  if (!parts[0]?.promptTurn || parts.length >= SHORT_HISTORY) return false;
  const thread = only(shown(document, view.css.thread))?.getBoundingClientRect();
  if (!thread) return true;
  const below = thread.bottom - (turns.at(-1) ?? first).getBoundingClientRect().bottom;
  return first.getBoundingClientRect().top - thread.top < MAX_PADDING_PX && below < innerHeight + MAX_PADDING_PX;
}

export function scrollTo(view: View, end: 'oldest' | 'newest'): void {
  const scroller = shown(document, view.css.scroller)[0] ?? document.scrollingElement;
  if (!scroller) return;
  // Overshooting reaches the end whether offsets count from the top or, reversed, from the bottom.
  const distance = (end === 'oldest' ? -1 : 1) * scroller.scrollHeight;
  // Shell snaps back unless a wheel event comes first, and a hidden tab fires no scroll event by itself.
  scroller.dispatchEvent(new WheelEvent('wheel', { deltaY: distance, bubbles: true }));
  scroller.scrollTo({ top: distance, behavior: 'instant' });
  scroller.dispatchEvent(new Event('scroll'));
}

export function listedConversations({ css }: View): string[] {
  const place = placeOf(location.href);
  const isProjectHome = place.kind === 'new' && place.projectId?.startsWith('g-p-');
  const inProject = shown(document, css.projectChat);
  // A collapsed sidebar is hidden, but its list is still right.
  const links = isProjectHome || inProject.length > 0 ? inProject : all(document, css.sidebarChat);
  return [...new Set(links.flatMap((link) => conversationIdOf((link as HTMLAnchorElement).href ?? '') ?? []))];
}

export function projectTitle(view: View): string | undefined {
  const { kind, projectId } = placeOf(location.href);
  if (!projectId?.startsWith('g-p-')) return undefined;
  const links = outsideTurns(view, `a[href*="/g/${CSS.escape(projectId)}"][href$="/project"]`);
  const headings = kind === 'new' ? outsideTurns(view, 'main h1') : [];
  return [...links, ...headings].map((element) => wordsOf(element)).find(Boolean);
}
