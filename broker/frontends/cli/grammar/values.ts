import { InvalidArgumentError } from 'commander';

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DURATION = /^(\d+(\.\d+)?\s*(ms|s|m|h|d)\s*)+$/;

/** Milliseconds. A number without a unit is refused, since seconds and milliseconds are both likely. */
export function parseDuration(typed: string): number {
  const text = typed.trim().toLowerCase();
  if (text === '0') return 0;
  let total = 0;
  for (const [, amount, unit = ''] of text.matchAll(/([\d.]+)\s*([a-z]+)/g))
    total += Number(amount) * (UNIT_MS[unit] ?? 0);
  if (DURATION.test(text) && Number.isSafeInteger(Math.round(total))) return Math.round(total);
  throw new InvalidArgumentError('Give a duration with its unit, such as 500ms, 90s or 1h30m.');
}

/** An ISO time, from a date, a date and time, or a duration ago. Without a zone, they are local. */
export function parseSince(typed: string, now = Date.now()): string {
  const text = typed.trim();
  const [, day, time = '00:00'] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:.+))?$/.exec(text) ?? [];
  const isRealDay = day !== undefined && new Date(day).toJSON()?.startsWith(day);
  if (DURATION.test(text.toLowerCase())) return new Date(Math.max(0, now - parseDuration(text))).toISOString();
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
