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

export function describeWait({ waitingFor, retryAt }: Turn): string | undefined {
  return waitingFor && `Waiting for ${WAITS[waitingFor]}${retryAt ? `, until ${formatTime(retryAt)}` : ''}`;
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
