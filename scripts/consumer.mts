// A program as a user would write it. The install check type-checks it against the installed package, and runs it.
import { connect, parseCanonicalChatgptConversationIdentity, type Turn } from 'tabtether';
import { type Site, startSimulator } from 'tabtether/simulator';

export async function askOnce(key: string, prompt: string): Promise<string | undefined> {
  const client = await connect({ clientId: 'consumer' });
  await client.ask({ key, prompt });
  const turn: Turn = await client.wait(key, { timeoutMs: 1000 });
  // @ts-expect-error There is no such state. This line would pass if the types had decayed to `any`.
  turn.state = 'finished';
  await client.close();
  return turn.answer?.markdown;
}

const site: Site = await startSimulator({ layout: 'classic-article' });
const { id, url } = site.createConversation();
await site.close();
if (parseCanonicalChatgptConversationIdentity(url).conversationId !== id) throw new Error(`${url} is not ${id}.`);
