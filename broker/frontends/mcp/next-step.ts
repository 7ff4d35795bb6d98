import type { Turn } from '../../index.js';

/** What an agent should call, or tell its user, for a turn in this state. */
export function nextStep(turn: Turn): string {
  const key = JSON.stringify(turn.key);
  const cause = turn.error ? `${turn.error.message} ` : '';
  const waitAgain = `Call wait with key ${key}. Do not ask again under another key.`;
  const inConversation = turn.conversationUrl ? ` with conversation ${JSON.stringify(turn.conversationUrl)}` : '';
  switch (turn.state) {
    case 'queued':
    case 'sending':
    case 'generating':
      return turn.error
        ? `The turn is held up. Tell the user: ${cause}${turn.error.fix} ${waitAgain}`
        : `The answer is not ready. ${waitAgain}`;
    case 'done': {
      const followUp = `To follow up, call ask with a new key and after ${key}.`;
      if (!turn.answer) return `The answer was removed for age. Call read${inConversation} to see it.`;
      return turn.answer.lossy
        ? `The answer is in answer.markdown, but may lack something (${turn.answer.lossy}). ${followUp}`
        : `The whole answer is in answer.markdown. ${followUp}`;
    }
    case 'not_sent':
      // A mistyped key must not read as leave to send the prompt again.
      if (turn.error?.code === 'key_unseen') {
        return `No ask had reached tabtether with key ${key}. Call list to find the right key before you ask again.`;
      }
      return `Nothing was sent. ${cause}To send it, mend the cause and call ask with a new key.`;
    case 'unknown':
      return (
        'The prompt may have been sent. Do not send it again under any key. ' +
        `Tell the user to look in ChatGPT; wait with key ${key} gives the answer if the prompt is found.`
      );
    case 'stopped':
    case 'failed':
      return (
        `The prompt was sent, but has no whole answer; partial holds whatever came. ${cause}` +
        `To go on, call ask under a new key${inConversation}.`
      );
  }
}
