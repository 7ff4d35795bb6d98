import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Button } from '../parts/actions.js';
import { head } from '../parts/wording.js';
import { Copy } from './copy.js';

/** Laying out megabytes at once would freeze the page. */
const FIRST_LENGTH = 20_000;
const STEP = 100_000;
const GROWING_LENGTH = 500_000;
const NEAR_END_PX = 24;

/** Changes only what differs. Setting the whole text would drop the person's selection. */
function patch(box: HTMLElement, text: string): void {
  const node = (box.firstChild ?? box.appendChild(new Text())) as Text;
  const old = node.data;
  let same = 0;
  while (same < old.length && old[same] === text[same]) same++;
  node.replaceData(same, old.length - same, text.slice(same));
}

function isAtEnd(box: HTMLElement): boolean {
  const selection = getSelection();
  const isSelecting = selection?.isCollapsed === false && box.contains(selection.anchorNode);
  return !isSelecting && box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END_PX;
}

interface Props {
  heading: string;
  text: string;
  isGrowing?: boolean;
  /** Notes about the text. */
  children?: ComponentChildren;
}

/** A prompt or an answer, as the plain text that it is. Copy always takes the whole. */
export function LongText({ heading, text, isGrowing = false, children }: Props): VNode {
  const box = useRef<HTMLPreElement>(null);
  const [added, setAdded] = useState(0);
  // What was watched as it grew is not cut, or scrolled back, when it ends.
  const hasGrown = useRef(false);
  hasGrown.current ||= isGrowing;
  const length = (hasGrown.current ? GROWING_LENGTH : FIRST_LENGTH) + added;
  const shown = head(text, length);
  useLayoutEffect(() => {
    if (!box.current) return;
    const follows = hasGrown.current && added === 0 && isAtEnd(box.current);
    patch(box.current, shown);
    if (follows) box.current.scrollTop = box.current.scrollHeight;
  }, [shown]);
  return (
    <section class="text">
      <div class="heading">
        <h3>{heading}</h3>
        <Copy text={text} what={heading} />
      </div>
      {children}
      {/* biome-ignore lint/a11y/useSemanticElements: it scrolls, so the keyboard must reach the text itself. */}
      <pre ref={box} tabindex={0} role="region" aria-label={heading} hidden={!text} />
      {text.length > length && (
        <div class="rest">
          <span class="muted">{`The first ${length.toLocaleString()} of ${text.length.toLocaleString()} characters.`}</span>
          <Button look="quiet" onPress={() => setAdded(added + STEP)}>
            Show more
          </Button>
        </div>
      )}
    </section>
  );
}
