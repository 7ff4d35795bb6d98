const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DURATION = /^(\d+(\.\d+)?\s*(ms|s|m|h|d)\s*)+$/;

/** A number without a unit is no duration, since seconds and milliseconds are both likely. */
export function millisecondsIn(typed: string): number | undefined {
  const text = typed.trim().toLowerCase();
  if (text === '0') return 0;
  let total = 0;
  for (const [, amount, unit = ''] of text.matchAll(/([\d.]+)\s*([a-z]+)/g))
    total += Number(amount) * (UNIT_MS[unit] ?? 0);
  return DURATION.test(text) && Number.isSafeInteger(Math.round(total)) ? Math.round(total) : undefined;
}
