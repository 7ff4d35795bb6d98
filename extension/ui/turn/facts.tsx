import type { ComponentChildren, VNode } from 'preact';
import { CHATGPT_HOME } from '../../../shared/place.js';
import type { TurnReport } from '../../../shared/wire/methods.js';
import { KeyLabel } from '../parts/labels.js';
import { linkTo, type Route } from '../parts/route.js';
import { clip, formatTime } from '../parts/wording.js';

const CHANGES = { pending: 'Not yet', done: 'Yes', failed: 'No' };

export function Facts({ report: { turn, request }, route }: { report: TurnReport; route: Route }): VNode {
  const { conversationUrl: url, answer, renamed, archived } = turn;
  const conversation = url?.startsWith(CHATGPT_HOME) && (
    <a href={url} target="_blank" rel="noreferrer">
      Open in ChatGPT
    </a>
  );
  const other = (key: string | undefined) =>
    key && (
      <a href={linkTo({ ...route, turn: key })} aria-label={key}>
        <KeyLabel text={key} />
      </a>
    );
  const entries: [string, ComponentChildren][] = [
    ['Asked', formatTime(turn.createdAt)],
    ['Send', turn.mutation === 'attempted' ? (turn.confirmedAt ? 'Delivered' : 'Attempted') : 'Not pressed'],
    ['Model', answer?.model ?? request?.model],
    ['Effort', answer?.effort ?? request?.effort],
    ['Tool', [answer?.tool ?? request?.tool, request?.app].filter(Boolean).join(', ')],
    ['Read from', answer && `The ${answer.source}`],
    ['Code', turn.error?.code],
    ['Files', request?.files.map(({ name }) => name).join(', ')],
    ['Conversation', turn.temporary ? 'Temporary' : conversation],
    ['Renamed', renamed && CHANGES[renamed.state]],
    ['Archived', archived && CHANGES[archived.state]],
    ['Follows', other(request?.after)],
    ['Resend of', other(turn.resendOf)],
    ['Resent as', other(turn.resentAs)],
    ['Steers', other(turn.steers)],
  ];
  return (
    <dl class="facts">
      {entries.map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{typeof value === 'string' ? clip(value) : value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
