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

export const note = (text: string): Text => [styled('yellow', 'note'), `: ${text}`];

const WORK = { research: 'researching', image: 'making an image' };

export function activityOf({ state, waitingFor, textToPaste, workingOn, toolUses = [] }: Turn): string {
  if (textToPaste) return `${state}, waiting for you to send the text`;
  if (waitingFor) return `${state}, waiting for ${AWAITED[waitingFor]}`;
  if (state !== 'generating') return state;
  const step = toolUses.find(({ isDone }) => !isDone);
  const doing = step && `step ${toolUses.indexOf(step) + 1} of ${toolUses.length}: ${step.title}`;
  return [state, workingOn && WORK[workingOn], doing].filter(Boolean).join(', ');
}

export const waitCommand = (key: string): string => `tabtether wait ${keyArgument(key)}`;
export const saveCommand = (key: string): string =>
  key.startsWith('-')
    ? `tabtether files --save DIR ${keyArgument(key)}`
    : `tabtether files ${keyArgument(key)} --save DIR`;

/** What a waiting turn needs from a person. Nothing for a wait that ends by itself, such as pacing. */
export function describeWait({ key, waitingFor, retryAt, error }: Turn): Text | undefined {
  const cause = waitingFor && (error ?? USUAL_CAUSES[waitingFor]);
  if (!cause) return undefined;
  const until = retryAt && waitingFor === 'limit' ? ` until ${localTime(retryAt)}` : '';
  return [styled('yellow', `waiting for ${AWAITED[waitingFor]}${until}`), ': ', explain(cause, key)];
}

export function detailOf({ detail }: TurnEvent): string {
  return Object.entries(detail)
    .map(([name, value]) => `${name}=${value}`)
    .join(' ');
}
