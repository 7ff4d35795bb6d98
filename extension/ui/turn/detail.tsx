import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { TurnReport } from '../../../shared/wire/methods.js';
import type { Turn, TurnState } from '../../../shared/wire/turn.js';
import { isUnderWay } from '../../../shared/wire/turn.js';
import { ActionButton, type Actions, useActions } from '../parts/actions.js';
import { PhaseChart } from '../parts/bars.js';
import { StateTag } from '../parts/labels.js';
import { ErrorNotice, Notice } from '../parts/notice.js';
import { spansOf } from '../parts/phases.js';
import { useReading } from '../parts/reading.js';
import { linkTo, type Route } from '../parts/route.js';
import { clip } from '../parts/wording.js';
import { call } from '../parts/worker.js';
import { AnswerText, Sources, Steps } from './answer.js';
import { Artifacts } from './artifacts.js';
import { Abandon, changesFor, Forget, isStalled, ResolveForm } from './controls.js';
import { Copy } from './copy.js';
import { Facts } from './facts.js';
import { useLiveTurn } from './live-turn.js';
import { LongText } from './long-text.js';
import { EventLog, Evidence } from './record.js';
import { Situation } from './situation.js';

function Body({ report, route, actions }: { report: TurnReport; route: Route; actions: Actions }): VNode {
  const { request, timeline, evidence, stashedDrafts } = report;
  const turn = useLiveTurn(report.turn);
  const prompt = turn.textToPaste ?? request?.prompt;
  return (
    <>
      <Situation report={report} actions={actions} />
      {turn.state === 'unknown' && <ResolveForm turn={turn} actions={actions} />}
      {turn.state !== 'unknown' && isStalled(turn) && <Abandon turn={turn} actions={actions} />}
      {turn.pruned && <p class="muted">Its prompt and answer are erased.</p>}
      {prompt && <LongText heading={turn.textToPaste ? 'Text to paste' : 'Prompt'} text={prompt} />}
      <Steps turn={turn} />
      <AnswerText turn={turn} />
      <Artifacts turn={turn} actions={actions} />
      <Sources sources={turn.answer?.sources} />
      {stashedDrafts.map((draft, index) => (
        <LongText heading={`Your stashed draft ${index + 1}`} text={draft} />
      ))}
      <Facts report={report} route={route} />
      <section class="timeline">
        <h3>Timeline</h3>
        <PhaseChart spans={spansOf(turn, timeline)} />
      </section>
      <Evidence sentences={evidence} />
      <EventLog timeline={timeline} />
      {!turn.pruned && !isUnderWay(turn.state) && <Forget turn={turn} actions={actions} />}
    </>
  );
}

/** The heading takes the keyboard at first, and when a button goes with its state. */
function useHeadingFocus() {
  const heading = useRef<HTMLHeadingElement>(null);
  const focused = document.activeElement?.closest('.detail') && document.activeElement;
  useLayoutEffect(() => heading.current?.focus(), []);
  useLayoutEffect(() => {
    if (focused && !focused.isConnected) heading.current?.focus();
  });
  return heading;
}

export function TurnDetail({ turnKey: key, route }: { turnKey: string; route: Route }): VNode {
  // What is said of a resent turn follows its resend, which changes under another key.
  const isResent = useRef(false);
  const reading = useReading(key, () => call('show', { key }), isResent.current ? undefined : key);
  isResent.current = reading.value?.turn.resentAs !== undefined;
  const [plainActions, heading] = [useActions(), useHeadingFocus()];
  const [unchangedState, setUnchangedState] = useState<TurnState>();
  const actions: Actions = {
    ...plainActions,
    async run(name, work) {
      setUnchangedState(undefined);
      // A refusal usually means that the turn has moved on, so it is read again either way.
      await plainActions.run(name, () => Promise.resolve(work()).finally(() => reading.refresh()));
    },
  };
  const report = reading.value;
  const error = actions.error ?? reading.error;
  const showOutcome = (name: string, after: Turn) => {
    if (name === 'Resend') location.hash = linkTo({ ...route, turn: after.key });
    if (name === 'Recheck' && after.state === report?.turn.state) setUnchangedState(after.state);
  };
  return (
    <section class="card detail" aria-label="Selected turn">
      <div class="title">
        <h2 ref={heading} tabindex={-1} dir="auto">
          {clip(key, 256)}
        </h2>
        <span role="status">{report && <StateTag state={report.turn.state} />}</span>
        <div class="buttons">
          <Copy text={key} what="key" isNamed={true} />
          {report &&
            changesFor(report).map(([name, change]) => (
              <ActionButton
                key={name}
                actions={actions}
                name={name}
                onPress={async () => showOutcome(name, await change())}
              >
                {name === 'Recheck' && actions.isPending(name) ? 'Rechecking…' : name}
              </ActionButton>
            ))}
          <a class="button quiet" href={linkTo({ ...route, turn: undefined })}>
            Close
          </a>
        </div>
      </div>
      {/* The advice for a state conflict is to look at the turn, which this page already shows. */}
      {error?.code === 'state_conflict' ? <Notice tone="bad" title={error.message} /> : <ErrorNotice error={error} />}
      {report && unchangedState === report.turn.state && (
        <div role="status">
          <Notice tone="info" title="The recheck found nothing new." />
        </div>
      )}
      {report && <Body report={report} route={route} actions={actions} />}
    </section>
  );
}
