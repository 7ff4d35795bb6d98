const UNITS: [string, number][] = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['m', 60_000],
];

export function ago(time: string): string {
  const elapsedMs = Math.max(0, Date.now() - Date.parse(time));
  const [unit, size] = UNITS.find(([, unitMs]) => elapsedMs >= unitMs) ?? ['s', 1000];
  return `${Math.floor(elapsedMs / size)}${unit} ago`;
}

export function localTime(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace('T', ' ');
}
