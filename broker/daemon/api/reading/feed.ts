import { TabtetherError } from '../../../../shared/errors.js';
import type { Params, Result } from '../../../../shared/wire/methods.js';
import type { Base } from '../../base.js';
import { TOPICS } from '../../signals.js';

const PAGE_LENGTH = 200;

export async function readFeed(base: Base, params: Params<'events'>, signal: AbortSignal): Promise<Result<'events'>> {
  const { events, consumers } = base.journal;
  const { consumer, limit = PAGE_LENGTH, timeoutMs = 0 } = params;
  const cursor = params.cursor ?? (consumer === undefined ? undefined : consumers.get(consumer)) ?? 0;
  await base.signals.until([TOPICS.events], () => events.newestCursor() > cursor, { timeoutMs, signal });
  const page = events.after(cursor, limit);
  return { events: page, cursor: page.at(-1)?.cursor ?? cursor };
}

/** A consumer's cursor only moves forward, so a late or repeated acknowledgement does no harm. */
export function acknowledge({ journal }: Base, { consumer, cursor }: Params<'acknowledge'>): Result<'acknowledge'> {
  if (cursor > journal.events.newestCursor()) {
    throw new TabtetherError('invalid_request', `The feed has not reached the cursor ${cursor}.`);
  }
  const before = journal.consumers.get(consumer) ?? 0;
  if (cursor > before) journal.consumers.set(consumer, cursor);
  return { cursor: Math.max(cursor, before) };
}
