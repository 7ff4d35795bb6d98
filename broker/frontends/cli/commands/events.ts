import { TabtetherError } from '../../../../shared/errors.js';
import type { TurnEvent } from '../../../../shared/wire/turn.js';
import type { Client } from '../../../client/client.js';
import type { Output } from '../terminal/output.js';
import { styled, type Text } from '../terminal/screen.js';
import { oneLine } from '../terminal/text.js';
import { localTime } from '../views/time.js';
import { detailOf } from '../views/turn.js';
import { withClient } from '../with-client.js';

const PAGE_SIZE = 1000;

interface EventFlags {
  cursor?: number;
  consumer?: string;
  follow?: boolean;
  ack?: true | number;
  limit?: number;
}

function eventLine(event: TurnEvent): Text {
  const rest = oneLine(`${event.key ?? ''} ${detailOf(event)}`);
  const when = `${String(event.cursor).padEnd(6)} ${localTime(event.at)}`;
  return [styled('dim', when), `  ${`${event.type.padEnd(15)} ${rest}`.trimEnd()}\n`];
}

/** Only what standard output has taken is acknowledged. */
async function acknowledgePrinted(output: Output, client: Client, flags: EventFlags, cursor: number): Promise<void> {
  const isTaken = await output.stdout.flushed();
  if (isTaken && flags.ack && flags.consumer !== undefined) await client.acknowledge(flags.consumer, cursor);
}

async function follow(output: Output, client: Client, flags: EventFlags): Promise<void> {
  const signal = output.interruption();
  let left = flags.limit ?? Number.POSITIVE_INFINITY;
  try {
    for await (const event of client.follow({ cursor: flags.cursor, consumer: flags.consumer, signal })) {
      output.result(event, () => eventLine(event));
      await acknowledgePrinted(output, client, flags, event.cursor);
      if (--left <= 0 || signal.aborted) return;
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

export async function events(output: Output, flags: EventFlags): Promise<void> {
  const { cursor, consumer, ack, limit = PAGE_SIZE } = flags;
  if (ack !== undefined && consumer === undefined)
    throw new TabtetherError('invalid_request', '--ack needs --consumer.');
  await withClient(async (client) => {
    if (typeof ack === 'number' && consumer !== undefined) {
      const acknowledged = await client.acknowledge(consumer, ack);
      return output.result(acknowledged, () => `${consumer} is at ${acknowledged.cursor}.\n`);
    }
    if (flags.follow) return follow(output, client, flags);
    const page = await client.events({ cursor, consumer, limit });
    output.result(page, () => page.events.map(eventLine));
    if (page.events.length === limit && !output.json) output.say(`There may be more: --cursor ${page.cursor}`);
    await acknowledgePrinted(output, client, flags, page.cursor);
  });
}
