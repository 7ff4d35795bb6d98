import { conversationUrlIn } from '../../../client/request.js';
import type { Output } from '../terminal/output.js';
import { styled } from '../terminal/screen.js';
import { withClient } from '../with-client.js';

const SPEAKERS = { user: '## User', assistant: '## ChatGPT' };

export async function read(output: Output, conversation: string, flags: { account?: string }): Promise<void> {
  conversationUrlIn(conversation);
  output.progress.show('reading the conversation');
  const transcript = await withClient((client) => client.read(conversation, flags));
  const { messages, complete, isGenerating } = transcript;
  output.result(transcript, () =>
    messages.map(({ role, markdown }, index) => [
      index ? '\n' : '',
      styled('bold', SPEAKERS[role]),
      `\n\n${markdown}\n`,
    ]),
  );
  if (output.json) return;
  if (!complete) output.say('The start of the conversation is missing: the page has not loaded it.');
  if (isGenerating) output.say('ChatGPT is still writing.');
  for (const [index, { lossy }] of messages.entries()) {
    if (lossy) output.say(`Message ${index + 1} may lack something: ${lossy}`);
  }
}
