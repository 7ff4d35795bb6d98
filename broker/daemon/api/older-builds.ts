// Build 0.1.0 refuses a whole reply for one value that it does not know.

const FIRST_BUILD = '0.1.0';
const ITS_WAITS = ['browser', 'login', 'challenge', 'limit', 'pacing', 'conversation', 'draft', 'layout', 'resume'];

function forFirstBuild(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(forFirstBuild);
  if (typeof value !== 'object' || value === null) return value;
  const fields = Object.entries(value).map(([name, field]) => {
    const isNewWait = name === 'waitingFor' && typeof field === 'string' && !ITS_WAITS.includes(field);
    return [name, isNewWait ? 'conversation' : forFirstBuild(field)];
  });
  return Object.fromEntries(fields);
}

export function resultFor(build: string | undefined, result: unknown): unknown {
  return build === FIRST_BUILD ? forFirstBuild(result) : result;
}
