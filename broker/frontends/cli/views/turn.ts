import { describeError } from '../../../../shared/errors.js';
import type { Turn, TurnEvent, TurnState, WaitingFor } from '../../../../shared/wire/turn.js';
import { explain } from '../terminal/output.js';
import { type Style, type Styled, styled, type Text } from '../terminal/screen.js';
import { keyArgument } from '../terminal/text.js';
import { localTime } from './time.js';

const STATE_STYLES: Record<TurnState, Style> = {
  queued: 'cyan',
  sending: 'cyan',
  generating: 'cyan',
  done: 'green',
  not_sent: 'yellow',
  stopped: 'yellow',
  unknown: 'red',
  failed: 'red',
};

const AWAITED: Record<WaitingFor, string> = {
  browser: 'a browser',
  login: 'you to sign in',
  challenge: 'you to complete a check',
  limit: 'a limit to pass',
  pacing: 'its turn to send',
  conversation: 'the conversation',
  draft: 'a draft to be sent or cleared',
  layout: 'a page that tabtether knows',
  resume: 'sending to be resumed',
  approval: 'you to answer a request in the tab',
};

/** For a turn that waits without saying why. */
const USUAL_CAUSES: Partial<Record<WaitingFor, Turn['error']>> = {
  browser: describeError('provider_disconnected', 'No browser is connected.'),
  resume: describeError('paused', 'Sending is paused.'),
};

export const stateLabel = (state: TurnState): Styled => styled(STATE_STYLES[state], state);

export function activityOf({ state, waitingFor, textToPaste }: Turn): string {
  if (textToPaste) return `${state}, waiting for you to send the text`;
  return waitingFor ? `${state}, waiting for ${AWAITED[waitingFor]}` : state;
}

export const waitCommand = (key: string): string => `tabtether wait ${keyArgument(key)}`;

/** What a waiting turn needs from a person. Nothing for a wait that ends by itself, such as pacing. */
export function describeWait({ key, waitingFor, retryAt, error }: Turn): Text | undefined {
  const cause = waitingFor && (error ?? USUAL_CAUSES[waitingFor]);
  if (!cause) return undefined;
  const until = retryAt && waitingFor === 'limit' ? ` until ${localTime(retryAt)}` : '';
  return [styled('yellow', `waiting for ${AWAITED[waitingFor]}${until}`), ': ', explain(cause, key)];
}

/** What a person should know beside the answer, or in place of it. */
export function remarksOn({ key, state, error, waitingFor, answer, ...turn }: Turn): Text[] {
  const note = (text: string): Text => [styled('yellow', 'note'), `: ${text}`];
  const remarks = [
    error && !waitingFor && [stateLabel(state), ': ', explain(error, key)],
    answer?.lossy && note(`The answer may lack something: ${answer.lossy}`),
    answer?.modelMismatch &&
      note(`The answer was written by ${answer.model ?? 'another model'}, not the one asked for.`),
    turn.pruned && note('The prompt and the answer were removed for age. `tabtether read` gives the conversation.'),
    turn.draftLeft && note("The prompt is still in ChatGPT's editor. Clear it, so that nobody sends it by accident."),
    turn.draftStashed && note(`Your draft was put aside: tabtether show --draft ${keyArgument(key)}`),
    ...(answer?.artifacts ?? []).map(({ kind, name, ref }) => note(`ChatGPT made the ${kind} ${name ?? ref}`)),
  ];
  return remarks.filter((remark): remark is Text => Boolean(remark));
}

export function detailOf({ detail }: TurnEvent): string {
  return Object.entries(detail)
    .map(([name, value]) => `${name}=${value}`)
    .join(' ');
}
