// From a long or full chat to a new one, in two turns. Each has a key, so a repeat or a crash sends neither twice.

import { TabtetherError } from '../../shared/errors.js';
import { parseProjectUrl } from '../../shared/identity.js';
import { CHATGPT_HOME } from '../../shared/place.js';
import type { Transcript } from '../../shared/wire/page-reports.js';
import type { Turn } from '../../shared/wire/turn.js';
import type { Channel } from './channel.js';
import { turnUnder } from './repeat.js';
import { type AskOptions, checkConversation } from './request.js';
import type { AskedTurn } from './submit.js';
import type { WaitOptions } from './waiting.js';

export interface CompactOptions extends Pick<WaitOptions, 'timeoutMs' | 'signal'> {
  /** Of the new chat's first turn. The summary's is this and `/summary`. The default changes when the chat has gone on. */
  key?: string;
  account?: string;
}

/** What the steps need of the client. */
interface Steps {
  ask(options: AskOptions): Promise<AskedTurn>;
  wait(key: string, options: WaitOptions): Promise<Turn>;
}

const ASK_FOR_SUMMARY =
  'This conversation will go on in a new chat, which will see only your next answer. Write a hand-over for it: the goal, ' +
  'every decision and constraint, the present state of the work with all code and data that is still needed, and what is next.';
const GO_ON = 'Take it as our history so far. Reply only with one line that says where we stand.';

function projectOf(url: string | undefined): string | undefined {
  return url?.includes('/g/') ? parseProjectUrl(url.slice(0, url.lastIndexOf('/c/'))) : undefined;
}

/** It counts the prompts, but for its own, so that the summary's turn leaves it as it is. */
function defaultKeyOf({ conversationId, messages }: Transcript): string {
  const prompts = messages.filter(
    ({ role, markdown }) => role === 'user' && !markdown.includes(ASK_FOR_SUMMARY.slice(0, 50)),
  );
  return `compact-${conversationId}-${prompts.length}`;
}

/** Gives the new chat's first turn. If the summary is still under way, or has failed, it gives that turn instead. */
export async function compact(
  channel: Channel,
  client: Steps,
  conversation: string,
  options: CompactOptions,
): Promise<AskedTurn> {
  const { account, ...waiting } = options;
  checkConversation(conversation);
  const key = options.key ?? defaultKeyOf(await channel.call('read', { conversation, account }));
  const summaryKey = `${key}/summary`;
  const started = await turnUnder(channel, key);
  if (started && !(await turnUnder(channel, summaryKey)))
    throw new TabtetherError('key_conflict', `The key ${JSON.stringify(key)} was used for a different request.`);
  const asked = await client.ask({
    key: summaryKey,
    conversation,
    account,
    prompt: ASK_FOR_SUMMARY,
    resendRefused: true,
  });
  if (started) return { ...started, replayed: true };

  const summary = await client.wait(asked.key, waiting);
  const { answer, conversationId, conversationUrl = conversation } = summary;
  const isFull = summary.error?.code === 'conversation_full';
  if (!answer && !isFull && summary.state !== 'done') return summary;

  const { model, effort } = (await channel.call('show', { key: summaryKey })).request ?? {};
  // The address that was given may lack the project, which an earlier turn or the open tab then has.
  const { turns } = await channel.call('list', { conversation: conversationUrl });
  const { conversations } = await channel.call('target_inventory', {});
  const open = conversations.find((one) => one.conversationId === conversationId);
  const project =
    turns.map((turn) => projectOf(turn.conversationUrl)).find(Boolean) ?? open?.projectUrl ?? CHATGPT_HOME;
  const content =
    answer && !answer.lossy
      ? { prompt: `Below is the hand-over from our earlier conversation. ${GO_ON}\n\n${answer.markdown}` }
      : { prompt: `Our earlier conversation follows, or is attached. ${GO_ON}`, context: [conversationUrl] };
  // Whatever looks like a secret here has come from ChatGPT, in the same account.
  return client.ask({
    key,
    ...content,
    project,
    model,
    effort,
    account: summary.account,
    resendRefused: true,
    allowSecrets: true,
  });
}
