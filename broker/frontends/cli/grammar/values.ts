import { InvalidArgumentError } from 'commander';
import { millisecondsIn } from '../../../../shared/duration.js';

export function parseDuration(typed: string): number {
  const milliseconds = millisecondsIn(typed);
  if (milliseconds !== undefined) return milliseconds;
  throw new InvalidArgumentError('Give a duration with its unit, such as 500ms, 90s or 1h30m.');
}

/** An ISO time, from a date, a date and time, or a duration ago. Without a zone, they are local. */
export function parseSince(typed: string, now = Date.now()): string {
  const text = typed.trim();
  const [, day, time = '00:00'] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:.+))?$/.exec(text) ?? [];
  const isRealDay = day !== undefined && new Date(day).toJSON()?.startsWith(day);
  const agoMs = text === '0' ? undefined : millisecondsIn(text);
  if (agoMs !== undefined) return new Date(Math.max(0, now - agoMs)).toISOString();
  const since = new Date(`${day}T${time}`);
  if (isRealDay && !Number.isNaN(since.getTime())) return since.toISOString();
  throw new InvalidArgumentError('Give a duration such as 2h, or a time such as 2026-12-01 or 2026-12-01T09:30Z.');
}

export function parseInteger(typed: string): number {
  if (/^[+-]?\d{1,15}$/.test(typed.trim())) return Number(typed);
  throw new InvalidArgumentError('Give a whole number.');
}

export function parseLabel(typed: string): { id: string; account: string } {
  const [, id, account] = /^([^=]+)=(.+)$/.exec(typed) ?? [];
  if (id && account) return { id: id.trim(), account: account.trim() };
  throw new InvalidArgumentError("Give a provider's id and an account, as ID=ACCOUNT.");
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function collectList(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((item) => item.trim())];
}
