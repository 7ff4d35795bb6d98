import { linesOnFiles } from '../../../../shared/message-files.js';
import { checkConversation } from '../../../client/request.js';
import type { Output } from '../terminal/output.js';
import { styled } from '../terminal/screen.js';
import { withClient } from '../with-client.js';

const SPEAKERS = { user: '## User', assistant: '## ChatGPT' };
const ENDINGS = { stopped: 'was stopped', broken: 'broke off', running: 'is still being written' };

export async function read(output: Output, conversation: string, flags: { account?: string }): Promise<void> {
  checkConversation(conversation);
  output.progress.show('reading the conversation');
  const transcript = await withClient((client) => client.read(conversation, flags));
  const { messages, complete, isGenerating } = transcript;
  output.result(transcript, () =>
    messages.map(({ role, markdown, ...files }, index) => [
      index ? '\n' : '',
      styled('bold', SPEAKERS[role]),
      `\n\n${[markdown, ...linesOnFiles(files).map((line) => `[${line}]`)].filter(Boolean).join('\n\n')}\n`,
    ]),
  );
  if (output.json) return;
  if (!complete)
    output.say('The start of the conversation may be missing: nothing proves that the page has loaded it.');
  if (isGenerating) output.say('ChatGPT is still writing.');
  for (const [index, { lossy, ending }] of messages.entries()) {
    if (ending) output.say(`Message ${index + 1} ${ENDINGS[ending]}, so it is not a whole reply.`);
    else if (lossy) output.say(`Message ${index + 1} may lack something: ${lossy}`);
  }
}
