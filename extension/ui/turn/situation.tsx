import type { ComponentChildren, VNode } from 'preact';
import type { TurnReport } from '../../../shared/wire/methods.js';
import type { ChatChange } from '../../../shared/wire/turn.js';
import type { Actions } from '../parts/actions.js';
import { ShowTab } from '../parts/needs.js';
import { Advice, Notice } from '../parts/notice.js';
import { useConnected } from '../parts/snapshot.js';
import { adviceFor, asSentence, clip, describeActivity, withoutCode } from '../parts/wording.js';
import { changesFor, isStalled } from './controls.js';

const CHOSEN = ['cancelled', 'withdrawn', 'stopped', 'abandoned', 'resent'];

interface Props {
  report: TurnReport;
  actions: Actions;
}

function fixFor(report: TurnReport): string {
  const { key, state, error, textToPaste, resendable, resentAs } = report.turn;
  if (textToPaste) return 'Copy the text below into ChatGPT, with its first line, and send it. The answer shows here.';
  if (resentAs) return `${describeActivity(report.turn)}. \`tabtether show ${resentAs}\``;
  if (state === 'unknown' && !resendable)
    return 'It will not be sent again. Recheck it, or look in ChatGPT and resolve it.';
  const buttons = changesFor(report).map(([name]) => name);
  // For a turn that cannot be sent again, all that `resend` does is Recheck's.
  const fix = buttons.includes('Resend') ? error?.fix : error?.fix.replace('tabtether resend', 'tabtether recheck');
  return adviceFor(fix ?? '', key, isStalled(report.turn) ? [...buttons, 'Abandon'] : buttons);
}

function Standing({ report, actions }: Props): ComponentChildren {
  const { turn } = report;
  const { error, textToPaste } = turn;
  const need = useConnected()?.status.attention.find(({ key }) => key === turn.key);
  const wait = turn.waitingFor || textToPaste ? `${describeActivity(turn)}.` : undefined;
  const title = wait ?? error?.message;
  if (!title) return null;
  const fix = fixFor(report);
  const tone = textToPaste || (error && !CHOSEN.includes(error.code)) ? 'warn' : 'info';
  return (
    <Notice tone={tone} title={title} buttons={need?.tabId !== undefined && <ShowTab need={need} actions={actions} />}>
      {fix && [
        wait && error && !textToPaste && `${asSentence(clip(withoutCode(error.message)))} `,
        <Advice fix={fix} turnKey={turn.key} />,
      ]}
    </Notice>
  );
}

function FailedChange({ title, change }: { title: string; change?: ChatChange }): ComponentChildren {
  return (
    change?.state === 'failed' && (
      <Notice tone="warn" title={title}>
        {change.error && [`${clip(change.error.message)} `, <Advice fix={change.error.fix} />]}
      </Notice>
    )
  );
}

/** What is in the turn's way or went wrong, and what to do about it. */
export function Situation({ report, actions }: Props): VNode {
  const { draftLeft, stopUnconfirmed, renamed, archived } = report.turn;
  return (
    <>
      <Standing report={report} actions={actions} />
      {draftLeft && (
        <Notice tone="warn" title="The prompt is still a draft in ChatGPT's tab.">
          Pressing Send there sends it.
        </Notice>
      )}
      {stopUnconfirmed && (
        <Notice tone="warn" title="ChatGPT has not confirmed the stop.">
          It may still be writing.
        </Notice>
      )}
      <FailedChange title="The conversation was not renamed." change={renamed} />
      <FailedChange title="The conversation was not archived." change={archived} />
    </>
  );
}
