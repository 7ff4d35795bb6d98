import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { shortfallsOf } from '../../../shared/shortfall.js';
import type { Answer } from '../../../shared/wire/answer.js';
import type { Turn } from '../../../shared/wire/turn.js';
import { Button } from '../parts/actions.js';
import { Notice } from '../parts/notice.js';
import { clip, describeActivity } from '../parts/wording.js';
import { Copy } from './copy.js';
import { DrawnText } from './drawn-text.js';
import { useFollowEnd } from './follow-end.js';

export function Steps({ turn }: { turn: Turn }): ComponentChildren {
  const { workingOn, toolUses = [] } = turn;
  if (turn.state !== 'generating' || (!workingOn && toolUses.length === 0)) return null;
  return (
    <section class="steps">
      <h3>{describeActivity({ ...turn, waitingFor: undefined }) ?? 'Tools'}</h3>
      <ol>
        {toolUses.map(({ id, title, isDone }) => (
          <li key={id} data-done={isDone}>
            <bdi>{clip(title, 200)}</bdi>
            {isDone && <span class="unseen"> (done)</span>}
          </li>
        ))}
      </ol>
    </section>
  );
}

/** One element from the first word to the end, so that the reader keeps their place. */
export function AnswerText({ turn: { answer, partial, state, steered } }: { turn: Turn }): ComponentChildren {
  const [showsSource, setShowsSource] = useState(false);
  const end = useRef<HTMLDivElement>(null);
  const isGrowing = state === 'generating';
  const followEnd = useFollowEnd(end, isGrowing);
  useLayoutEffect(followEnd);
  if (!answer && !partial) return null;
  const heading = answer ? 'Answer' : isGrowing ? 'Answer so far' : 'Partial answer';
  const text = answer?.markdown ?? partial ?? '';
  return (
    <section class="answer">
      <div class="heading">
        <h3>{heading}</h3>
        <span class="copy">
          <Copy text={text} what={heading} />
          <Button look="quiet" onPress={() => setShowsSource(!showsSource)}>
            {showsSource ? 'Formatted' : 'Source'}
          </Button>
        </span>
      </div>
      {answer && shortfallsOf(answer).map((sentence) => <Notice key={sentence} tone="warn" title={sentence} />)}
      {steered && <Notice tone="info" title="A message was added while it ran, so this answers both." />}
      <article class="markdown" aria-label={heading}>
        {showsSource ? <pre>{text}</pre> : <DrawnText text={text} onDrawn={followEnd} />}
      </article>
      <div ref={end} class="end" />
    </section>
  );
}

export function Sources({ sources = [] }: Pick<Answer, 'sources'>): ComponentChildren {
  if (sources.length === 0) return null;
  return (
    <section class="sources">
      <h3>Sources</h3>
      <ol>
        {sources.map(({ url, title }) => {
          // Both are ChatGPT's words: only a web address becomes a link, and its host shows beside any title.
          const host = /^https?:\/\//i.test(url) && URL.canParse(url) && new URL(url).host;
          const label = clip(title || url, 200);
          return (
            <li key={url}>
              {host ? (
                <a href={url} target="_blank" rel="noreferrer" dir="auto">
                  {label}
                </a>
              ) : (
                label
              )}
              {host && title && <span class="muted">{` ${host}`}</span>}
            </li>
          );
        })}
      </ol>
    </section>
  );
}
