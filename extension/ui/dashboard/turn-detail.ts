import { CHATGPT_HOME } from '../../../shared/place.js';
import type { TurnReport } from '../../../shared/wire/methods.js';
import type { Turn, TurnEvent } from '../../../shared/wire/turn.js';
import { advice, errorNotice, notice, stateTag } from '../parts/pieces.js';
import { type Content, h, type View } from '../parts/view.js';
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

function situation(turn: Turn): Content {
  const { error, state } = turn;
  const wait = describeWait(turn);
  if (wait) return notice(error ? 'warn' : 'info', `${wait}.`, error && [clip(error.message), ' ', advice(error.fix)]);
  if (!error) return undefined;
  if (state === 'unknown') return notice('warn', error.message, UNKNOWN_ADVICE);
  const isChosen = ['cancelled', 'stopped', 'abandoned'].includes(error.code);
  return notice(isChosen ? 'info' : 'warn', error.message, advice(withButtonNames(error.fix)));
}

function facts({ turn, request }: TurnReport): View {
  const { conversationUrl: url, answer } = turn;
  const link =
    url?.startsWith(CHATGPT_HOME) && h('a', { href: url, target: '_blank', rel: 'noreferrer' }, 'Open in ChatGPT');
  const entries: [string, Content][] = [
    ['Asked', formatTime(turn.createdAt)],
    ['Send', turn.mutation === 'attempted' ? (turn.confirmedAt ? 'Delivered' : 'Attempted') : 'Not pressed'],
    ['Model', answer?.model ?? request?.model],
    ['Read from', answer && `The ${answer.source}`],
    ['Code', turn.error?.code],
    ['Files', request?.files.map(({ name }) => name).join(', ')],
    ['Made', answer?.artifacts?.map(({ name, kind }) => name ?? kind).join(', ')],
    ['Conversation', link],
  ];
  const entry = ([name, value]: [string, Content]) =>
    value && h('div', { key: name }, h('dt', {}, name), h('dd', {}, typeof value === 'string' ? clip(value) : value));
  return h('dl.facts', {}, entries.map(entry));
}

function answerText(open: OpenTurn, { answer, partial, state }: Turn): Content {
  if (answer) {
    return longText(open, 'Answer', answer.markdown, [
      answer.lossy && notice('warn', 'This answer may lack something.', clip(answer.lossy)),
      answer.modelMismatch && notice('warn', 'Another model answered than the one that was asked for.'),
    ]);
  }
  const text = state === 'generating' ? open.liveText || partial : partial;
  return text && longText(open, state === 'generating' ? 'Answer so far' : 'Partial answer', text);
}

function eventLog(timeline: TurnEvent[]): View {
  const line = ({ cursor, at, type, detail }: TurnEvent) => {
    const details = Object.entries(detail).map(([name, value]) => `${name}: ${value}`);
    return h(
      'li',
      { key: cursor },
      h('time.muted', { datetime: at, title: at }, formatTime(at)),
      h('span', {}, type.replaceAll('_', ' '), ' ', h('span.muted', {}, clip(details.join(', ')))),
    );
  };
  const count = timeline.length > SHOWN_EVENTS ? `the last ${SHOWN_EVENTS} of ${timeline.length}` : timeline.length;
  return h(
    'details.events',
    {},
    h('summary', {}, `Events (${count})`),
    h('ol', {}, timeline.slice(-SHOWN_EVENTS).map(line)),
  );
}

function body(open: OpenTurn, report: TurnReport): Content {
  const { turn, request, timeline, evidence, stashedDrafts } = report;
  const sentences = evidence.map((sentence) => h('li', {}, clip(sentence)));
  return [
    situation(turn),
    turn.draftLeft && notice('warn', "The prompt is still a draft in ChatGPT's tab.", 'Pressing Send there sends it.'),
    turn.state === 'unknown' && resolveForm(open),
    facts(report),
    h('section.timeline', {}, h('h3', {}, 'Timeline'), phaseChart(spansOf(turn, timeline))),
    turn.pruned && h('p.muted', {}, 'Its prompt and answer were removed for age.'),
    turn.textToPaste
      ? longText(open, 'Text to paste', turn.textToPaste)
      : request && longText(open, 'Prompt', request.prompt),
    answerText(open, turn),
    stashedDrafts.map((draft, index) => longText(open, `Your stashed draft ${index + 1}`, draft)),
    sentences.length > 0 && h('section.evidence', {}, h('h3', {}, 'Evidence'), h('ul', {}, sentences)),
    eventLog(timeline),
  ];
}

export function turnDetail(open: OpenTurn, route: Route): View {
  const report = open.report.value;
  const error = open.actions.error ?? open.report.error;
  return h(
    'section.card.detail',
    { key: `turn ${open.key}`, 'aria-label': 'Selected turn' },
    h(
      'div.title',
      {},
      h('h2', { tabindex: -1, dir: 'auto' }, clip(open.key, 256)),
      h('span', { role: 'status' }, report && stateTag(report.turn.state)),
      h(
        'div.buttons',
        {},
        report && turnButtons(open, report),
        h('a.button.quiet', { href: linkTo({ ...route, turn: undefined }) }, 'Close'),
      ),
    ),
    // The advice for a state conflict is to look at the turn, which this page already shows.
    error?.code === 'state_conflict' ? notice('bad', error.message) : errorNotice(error),
    report &&
      open.remark?.about === report.turn.state &&
      h('div.remark', { role: 'status' }, notice('info', open.remark.text)),
    report && body(open, report),
  );
}
