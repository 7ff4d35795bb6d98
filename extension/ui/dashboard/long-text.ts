import { type Content, h, type View } from '../parts/view.js';
import { head } from '../parts/wording.js';
import type { OpenTurn } from './open-turn.js';

/** Laying out megabytes at once would freeze the page. */
const FIRST_LENGTH = 20_000;
const STEP = 100_000;

/** A prompt or an answer, as the plain text that it is. Copy always takes the whole. */
export function longText(open: OpenTurn, heading: string, text: string, note?: Content): View {
  const length = open.shownLengths.get(heading) ?? FIRST_LENGTH;
  const copy = async () => {
    await navigator.clipboard.writeText(text);
    open.remark = { about: heading, text: 'Copied' };
  };
  const showMore = () => open.shownLengths.set(heading, length + STEP);
  return h(
    'section.text',
    { key: heading },
    h(
      'div.heading',
      {},
      h('h3', {}, heading),
      h('span.muted', { role: 'status' }, open.remark?.about === heading && open.remark.text),
      open.actions.button(`copy ${heading}`, ['Copy', h('span.unseen', {}, ` ${heading}`)], copy, '.quiet'),
    ),
    note,
    h('pre', { tabindex: 0, role: 'region', 'aria-label': heading }, head(text, length)),
    text.length > length &&
      h(
        'div.rest',
        {},
        h('span.muted', {}, `The first ${length.toLocaleString()} of ${text.length.toLocaleString()} characters.`),
        open.actions.button(`more ${heading}`, 'Show more', showMore, '.quiet'),
      ),
  );
}
