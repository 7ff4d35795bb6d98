import type { Turn, TurnState, WaitingFor } from '../../../shared/wire/turn.js';

export const STATE_NAMES: Record<TurnState, string> = {
  queued: 'Queued',
  sending: 'Sending',
  generating: 'Generating',
  done: 'Done',
  not_sent: 'Not sent',
  unknown: 'Unknown',
  stopped: 'Stopped',
  failed: 'Failed',
};

const WAITS: Record<WaitingFor, string> = {
  browser: 'a browser',
  login: 'you to sign in',
  challenge: "you to complete ChatGPT's check",
  limit: 'a limit to reset',
  pacing: 'its turn',
  conversation: 'its conversation to be free',
  draft: 'a draft to be sent or cleared',
  layout: 'a page it can read',
  resume: 'sending to resume',
  approval: 'you to answer a request in the tab',
};

const RESENDS: Record<TurnState, string> = {
  queued: 'Its resend is queued',
  sending: 'Its resend is being sent',
  generating: 'Sent again',
  done: 'Sent again, and answered',
  not_sent: 'Its resend was not sent',
  unknown: 'Its resend may have been sent',
  stopped: 'Sent again, and stopped',
  failed: 'Its resend has failed',
};

const WORK = { research: 'Researching', image: 'Making an image' };

/** What a turn waits for or works on, if its state does not say it all. */
export function describeActivity(turn: Turn): string | undefined {
  const { waitingFor, retryAt, workingOn, toolUses = [] } = turn;
  if (turn.textToPaste) return 'Waiting for you to paste and send it';
  if (turn.error?.code === 'turn_stalled') return 'Stalled';
  if (waitingFor) {
    // Only an account's block ends at its time. Any other wait is merely looked at again then.
    const when = waitingFor === 'limit' || waitingFor === 'pacing' ? ', until' : '; the next look is at';
    return `Waiting for ${WAITS[waitingFor]}${retryAt ? `${when} ${formatTime(retryAt)}` : ''}`;
  }
  if (turn.resendState) return RESENDS[turn.resendState];
  if (turn.resendable) return 'Can be resent';
  if (!workingOn) return undefined;
  const done = toolUses.filter(({ isDone }) => isDone).length;
  return toolUses.length > 0
    ? `${WORK[workingOn]}, ${done} of ${count(toolUses.length, 'step')} done`
    : WORK[workingOn];
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString()} ${noun}${number === 1 ? '' : 's'}`;
}

/** Some messages open with their code, for programs that look for it there. */
export function withoutCode(message: string): string {
  return message.replace(/^[A-Z]+(?:_[A-Z]+)+: (.)/, (_, first: string) => first.toUpperCase());
}

/** A message that quotes ChatGPT may lack its full stop. */
export function asSentence(text: string): string {
  return /[\p{L}\p{N}]$/u.test(text) ? `${text}.` : text;
}

/** Advice names commands. Those that have a button beside it become its name, and the others get the key. */
export function adviceFor(fix: string, key?: string, buttons: string[] = []): string {
  const named = fix.replace(/([Rr]un )?`tabtether (\w+)(?: KEY)?(?: --(abandon))?`/g, (command, run, verb, flag) => {
    const button = buttons.find((label) => label.toLowerCase() === (flag ?? verb));
    if (!button) return command;
    return run ? `${run === 'Run ' ? 'Press' : 'press'} ${button}` : button;
  });
  // Any other key would need quoting, which differs from shell to shell.
  return key && /^\w[\w./:-]{0,79}$/.test(key) ? named.replaceAll(' KEY', ` ${key}`) : named;
}

export function formatSize(bytes: number): string {
  if (bytes < 1000) return count(bytes, 'byte');
  return bytes < 999_500 ? `${Math.round(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 9950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
  if (minutes === 0) return `${seconds} s`;
  if (hours === 0) return `${minutes} min ${seconds % 60} s`;
  return hours < 48 ? `${hours} h ${minutes % 60} min` : `${Math.floor(hours / 24)} days`;
}

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });
const DATE_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function formatTime(iso: string): string {
  const date = new Date(iso);
  return (date.toDateString() === new Date().toDateString() ? TIME : DATE_AND_TIME).format(date);
}

/** The start of a text, never cut inside a surrogate pair. */
export function head(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, length).replace(/[\ud800-\udbff]$/, '');
}

export function clip(text: string, length = 600): string {
  return text.length <= length ? text : `${head(text, length)}…`;
}
