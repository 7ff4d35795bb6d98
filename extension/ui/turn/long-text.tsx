import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../parts/actions.js';
import { head } from '../parts/wording.js';
import { Copy } from './copy.js';

/** A long prompt must leave the answer in sight. */
const FIRST_LENGTH = 400;
const FIRST_LINES = 6;
/** Laying out megabytes at once would freeze the page. */
const STEP = 100_000;

/** A prompt or a draft, as the plain text that it is. Copy always takes the whole. */
export function LongText({ heading, text }: { heading: string; text: string }): VNode {
  const [added, setAdded] = useState(0);
  const shown = added > 0 ? head(text, added) : head(text, FIRST_LENGTH).split('\n', FIRST_LINES).join('\n');
  return (
    <section class="text">
      <div class="heading">
        <h3>{heading}</h3>
        <Copy text={text} what={heading} />
      </div>
      <pre>{shown}</pre>
      {text.length > shown.length && (
        <div class="rest">
          <span class="muted">{`The first ${shown.length.toLocaleString()} of ${text.length.toLocaleString()} characters.`}</span>
          <Button look="quiet" onPress={() => setAdded(added + STEP)}>
            Show more
          </Button>
        </div>
      )}
    </section>
  );
}
