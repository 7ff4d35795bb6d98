import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { Button } from '../parts/actions.js';

const SHOWN_MS = 4000;

/** Says "Copied" for a moment, and only while the clipboard has the text as it now stands. */
export function Copy({ text, what, isNamed }: { text: string; what: string; isNamed?: boolean }): VNode {
  const [last, setLast] = useState<{ text: string; outcome: string }>();
  useLayoutEffect(() => {
    const timer = last && setTimeout(() => setLast(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [last]);
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => setLast({ text, outcome: 'Copied' }),
      () => setLast({ text, outcome: 'The browser refused to copy' }),
    );
  return (
    <span class="copy">
      <span class="muted" role="status">
        {last?.text === text && last.outcome}
      </span>
      <Button look="quiet" onPress={copy}>
        Copy<span class={isNamed ? undefined : 'unseen'}>{` ${what}`}</span>
      </Button>
    </span>
  );
}
