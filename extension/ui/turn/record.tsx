import type { ComponentChildren, VNode } from 'preact';
import type { TurnEvent } from '../../../shared/wire/turn.js';
import { clip, formatTime } from '../parts/wording.js';

/** A turn that waited for days can have thousands. */
const SHOWN_EVENTS = 200;

export function Evidence({ sentences }: { sentences: string[] }): ComponentChildren {
  if (sentences.length === 0) return null;
  return (
    <section class="evidence">
      <h3>Evidence</h3>
      <ul>
        {sentences.map((sentence) => (
          <li>{clip(sentence)}</li>
        ))}
      </ul>
    </section>
  );
}

function EventLine({ event: { at, type, detail } }: { event: TurnEvent }): VNode {
  const details = Object.entries(detail).map(([name, value]) => `${name}: ${value}`);
  return (
    <li>
      <time class="muted" datetime={at} title={at}>
        {formatTime(at)}
      </time>
      <span>
        {type.replaceAll('_', ' ')} <span class="muted">{clip(details.join(', '))}</span>
      </span>
    </li>
  );
}

export function EventLog({ timeline }: { timeline: TurnEvent[] }): VNode {
  const count = timeline.length > SHOWN_EVENTS ? `the last ${SHOWN_EVENTS} of ${timeline.length}` : timeline.length;
  return (
    <details class="events">
      <summary>{`Events (${count})`}</summary>
      <ol>
        {timeline.slice(-SHOWN_EVENTS).map((event) => (
          <EventLine key={event.cursor} event={event} />
        ))}
      </ol>
    </details>
  );
}
