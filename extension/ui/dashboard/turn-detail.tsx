import type { ComponentChildren, VNode } from 'preact';
import { CHATGPT_HOME } from '../../../shared/place.js';
import type { TurnReport } from '../../../shared/wire/methods.js';
import type { Turn, TurnEvent } from '../../../shared/wire/turn.js';
import { advice, errorNotice, notice, stateTag } from '../parts/pieces.js';
import { clip, describeWait, formatTime } from '../parts/wording.js';
import { phaseChart } from './bars.js';
import { longText } from './long-text.js';
import type { OpenTurn } from './open-turn.js';
import { spansOf } from './phases.js';
import { linkTo, type Route } from './route.js';
import { resolveForm, turnButtons } from './turn-controls.js';

/** A turn that waited for days can have thousands. */
const SHOWN_EVENTS = 200;
const UNKNOWN_ADVICE = 'It will not be sent again. Recheck it, or look in ChatGPT and resolve it.';

/** Advice names commands, for which the page has buttons. */
function withButtonNames(fix: string): string {
  return fix
    .replace('`tabtether recheck KEY`', 'Recheck')
    .replace(/(run )?`tabtether retry KEY`/, (_, run) => (run ? 'press Retry' : 'Retry'));
}

function situation(turn: Turn): ComponentChildren {
  const { error, state } = turn;
  const wait = describeWait(turn);
  if (wait) return notice(error ? 'warn' : 'info', `${wait}.`, error && [clip(error.message), ' ', advice(error.fix)]);
  if (!error) return undefined;
  if (state === 'unknown') return notice('warn', error.message, UNKNOWN_ADVICE);
  const isChosen = ['cancelled', 'stopped', 'abandoned'].includes(error.code);
  return notice(isChosen ? 'info' : 'warn', error.message, advice(withButtonNames(error.fix)));
}

function facts({ turn, request }: TurnReport): VNode {
  const { conversationUrl: url, answer } = turn;
  const link = url?.startsWith(CHATGPT_HOME) && (
    <a href={url} target="_blank" rel="noreferrer">
      Open in ChatGPT
    </a>
  );
  const entries: [string, ComponentChildren][] = [
    ['Asked', formatTime(turn.createdAt)],
    ['Send', turn.mutation === 'attempted' ? (turn.confirmedAt ? 'Delivered' : 'Attempted') : 'Not pressed'],
    ['Model', answer?.model ?? request?.model],
    ['Read from', answer && `The ${answer.source}`],
    ['Code', turn.error?.code],
    ['Files', request?.files.map(({ name }) => name).join(', ')],
    ['Made', answer?.artifacts?.map(({ name, kind }) => name ?? kind).join(', ')],
    ['Conversation', link],
  ];
  const entry = ([name, value]: [string, ComponentChildren]) =>
    value && (
      <div key={name}>
        <dt>{name}</dt>
        <dd>{typeof value === 'string' ? clip(value) : value}</dd>
      </div>
    );
  return <dl class="facts">{entries.map(entry)}</dl>;
}

function answerText(open: OpenTurn, { answer, partial, state }: Turn): ComponentChildren {
  if (answer) {
    return longText(open, 'Answer', answer.markdown, [
      answer.lossy && notice('warn', 'This answer may lack something.', clip(answer.lossy)),
      answer.modelMismatch && notice('warn', 'Another model answered than the one that was asked for.'),
    ]);
  }
  const text = state === 'generating' ? open.liveText || partial : partial;
  return text && longText(open, state === 'generating' ? 'Answer so far' : 'Partial answer', text);
}

function eventLog(timeline: TurnEvent[]): VNode {
  const line = ({ cursor, at, type, detail }: TurnEvent) => {
    const details = Object.entries(detail).map(([name, value]) => `${name}: ${value}`);
    return (
      <li key={cursor}>
        <time class="muted" datetime={at} title={at}>
          {formatTime(at)}
        </time>
        <span>
          {type.replaceAll('_', ' ')} <span class="muted">{clip(details.join(', '))}</span>
        </span>
      </li>
    );
  };
  const count = timeline.length > SHOWN_EVENTS ? `the last ${SHOWN_EVENTS} of ${timeline.length}` : timeline.length;
  return (
    <details class="events">
      <summary>{`Events (${count})`}</summary>
      <ol>{timeline.slice(-SHOWN_EVENTS).map(line)}</ol>
    </details>
  );
}

function body(open: OpenTurn, report: TurnReport): ComponentChildren {
  const { turn, request, timeline, evidence, stashedDrafts } = report;
  const sentences = evidence.map((sentence) => <li>{clip(sentence)}</li>);
  return [
    situation(turn),
    turn.draftLeft && notice('warn', "The prompt is still a draft in ChatGPT's tab.", 'Pressing Send there sends it.'),
    turn.state === 'unknown' && resolveForm(open),
    facts(report),
    <section class="timeline">
      <h3>Timeline</h3>
      {phaseChart(spansOf(turn, timeline))}
    </section>,
    turn.pruned && <p class="muted">Its prompt and answer were removed for age.</p>,
    turn.textToPaste
      ? longText(open, 'Text to paste', turn.textToPaste)
      : request && longText(open, 'Prompt', request.prompt),
    answerText(open, turn),
    stashedDrafts.map((draft, index) => longText(open, `Your stashed draft ${index + 1}`, draft)),
    sentences.length > 0 && (
      <section class="evidence">
        <h3>Evidence</h3>
        <ul>{sentences}</ul>
      </section>
    ),
    eventLog(timeline),
  ];
}

export function turnDetail(open: OpenTurn, route: Route): VNode {
  const report = open.report.value;
  const error = open.actions.error ?? open.report.error;
  return (
    <section class="card detail" key={`turn ${open.key}`} aria-label="Selected turn">
      <div class="title">
        <h2 tabindex={-1} dir="auto">
          {clip(open.key, 256)}
        </h2>
        <span role="status">{report && stateTag(report.turn.state)}</span>
        <div class="buttons">
          {report && turnButtons(open, report)}
          <a class="button quiet" href={linkTo({ ...route, turn: undefined })}>
            Close
          </a>
        </div>
      </div>
      {/* The advice for a state conflict is to look at the turn, which this page already shows. */}
      {error?.code === 'state_conflict' ? notice('bad', error.message) : errorNotice(error)}
      {report && open.remark?.about === report.turn.state && (
        <div class="remark" role="status">
          {notice('info', open.remark.text)}
        </div>
      )}
      {report && body(open, report)}
    </section>
  );
}
