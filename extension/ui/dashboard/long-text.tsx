import type { ComponentChildren, VNode } from 'preact';
import { head } from '../parts/wording.js';
import type { OpenTurn } from './open-turn.js';

/** Laying out megabytes at once would freeze the page. */
const FIRST_LENGTH = 20_000;
const STEP = 100_000;

/** A prompt or an answer, as the plain text that it is. Copy always takes the whole. */
export function longText(open: OpenTurn, heading: string, text: string, note?: ComponentChildren): VNode {
  const length = open.shownLengths.get(heading) ?? FIRST_LENGTH;
  const copy = async () => {
    await navigator.clipboard.writeText(text);
    open.remark = { about: heading, text: 'Copied' };
  };
  const showMore = () => open.shownLengths.set(heading, length + STEP);
  return (
    <section class="text" key={heading}>
      <div class="heading">
        <h3>{heading}</h3>
        <span class="muted" role="status">
          {open.remark?.about === heading && open.remark.text}
        </span>
        {open.actions.button(`copy ${heading}`, ['Copy', <span class="unseen">{` ${heading}`}</span>], copy, 'quiet')}
      </div>
      {note}
      {/* biome-ignore lint/a11y/useSemanticElements: it scrolls, so the keyboard must reach the text itself. */}
      <pre tabindex={0} role="region" aria-label={heading}>
        {head(text, length)}
      </pre>
      {text.length > length && (
        <div class="rest">
          <span class="muted">{`The first ${length.toLocaleString()} of ${text.length.toLocaleString()} characters.`}</span>
          {open.actions.button(`more ${heading}`, 'Show more', showMore, 'quiet')}
        </div>
      )}
    </section>
  );
}
