import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Result } from '../../../shared/wire/methods.js';
import type { Turn } from '../../../shared/wire/turn.js';
import { StackedBar } from '../parts/bars.js';
import { KeyLabel, StateTag } from '../parts/labels.js';
import { lastRetryAt, lengthOf, spansOf } from '../parts/phases.js';
import { linkTo, type Route } from '../parts/route.js';
import { clip, describeActivity, formatDuration, formatTime } from '../parts/wording.js';
import { call } from '../parts/worker.js';

/** A list does not say when a turn was retried, so the timeline is read once for each later attempt. */
function useRetriedAt({ key, attemptId }: Turn): string | undefined {
  const [retriedAt, setRetriedAt] = useState<string>();
  useLayoutEffect(() => {
    if (attemptId.endsWith('.1')) return;
    call('show', { key }).then(({ timeline }) => setRetriedAt(lastRetryAt(timeline)), console.warn);
  }, [attemptId]);
  return retriedAt;
}

export function Row({
  turn,
  route,
  keys,
}: {
  turn: Result<'list'>['turns'][number];
  route: Route;
  keys: string[];
}): VNode {
  const spans = spansOf(turn, [], useRetriedAt(turn));
  const link = useRef<HTMLAnchorElement>(null);
  const isOpen = route.turn === turn.key;
  const wasOpen = useRef(isOpen);
  // When its turn is closed, the keyboard comes back here, unless it has gone elsewhere.
  useLayoutEffect(() => {
    if (wasOpen.current && !route.turn && document.activeElement === document.body) link.current?.focus();
    wasOpen.current = isOpen;
  }, [isOpen]);
  return (
    <a ref={link} class="row" href={linkTo({ ...route, turn: turn.key })} aria-current={isOpen}>
      <span class="preview" dir="auto">
        {clip(turn.promptPreview, 200) || 'No prompt is stored'}
      </span>
      <StateTag state={turn.state} />
      <span class="about">{describeActivity(turn) ?? formatTime(turn.createdAt)}</span>
      <span class="took">
        <StackedBar spans={spans} />
        <span class="figure">{formatDuration(lengthOf(spans))}</span>
      </span>
      <KeyLabel text={turn.key} others={keys} />
    </a>
  );
}
