import { shortfallsOf } from '../../../shared/shortfall.js';
import type { Answer, SecretFile, Turn } from '../../index.js';

const quoted = (text: string) => JSON.stringify(text);
const sentences = (...all: (string | false | undefined)[]) => all.filter(Boolean).join(' ');

function whileUnderWay({ key, error, waitingFor, workingOn, retryAt }: Turn): string {
  const waitAgain = `Call wait with key ${quoted(key)}. Do not ask again under another key.`;
  if (waitingFor === 'approval') {
    return sentences(
      'ChatGPT asks the user something in its tab, and only they may answer. Tell them.',
      error?.message,
      waitAgain,
    );
  }
  if (error) {
    const nextTry = waitingFor === 'limit' && retryAt && `The next try is at ${retryAt}.`;
    return sentences('The turn is held up. Tell the user:', error.message, error.fix, nextTry, waitAgain);
  }
  if (workingOn === 'research')
    return `ChatGPT is researching, which can take an hour; do other work meanwhile. ${waitAgain}`;
  return `${workingOn === 'image' ? 'ChatGPT is making an image.' : 'The answer is not ready.'} ${waitAgain}`;
}

/** Goes before the next step. Empty if no secret was found. */
export function aboutSecrets(secrets: SecretFile[] = []): string {
  if (secrets.length === 0) return '';
  const leftOut = secrets.filter((file) => file.leftOut).length;
  return `Tell the user that secrets were found (see secrets): ${leftOut} left out, ${secrets.length - leftOut} sent. `;
}

/** What to say of an answer's images and files. */
export function aboutFiles(key: string, { artifacts = [] }: Pick<Answer, 'artifacts'>): string {
  if (artifacts.length === 0) return 'The answer has no images or files.';
  if (artifacts.every(({ path, sha256, problem }) => sha256 && !path && !problem))
    return `Its artifacts are on the broker's machine. To get them, call files with key ${quoted(key)} and a folder in save.`;
  return artifacts.every(({ path }) => path)
    ? 'Each of its artifacts is saved at its path.'
    : `An artifact without a path is not saved, and its problem says why. To try again, call files with key ${quoted(key)}.`;
}

function whenAnswered(turn: Turn, answer: Answer, pages: number): string {
  const where = pages > 1 ? `answer.markdown of its ${pages} pages, of which this is the last` : 'answer.markdown';
  return sentences(
    answer.lossy
      ? `The answer is in ${where}, but may lack something (${answer.lossy}).`
      : `${answer.toolIgnored ? "ChatGPT's reply" : 'The whole answer'} is in ${where}.`,
    ...shortfallsOf({ ...answer, lossy: undefined }),
    turn.steered && 'It answers the added message too.',
    !!answer.artifacts?.length && aboutFiles(turn.key, answer),
    turn.renamed?.state === 'failed' && 'The conversation was not renamed; update_chat tries again.',
    turn.archived?.state === 'failed' && 'The conversation was not archived; update_chat tries again.',
    `To follow up, call ask with a new key and after ${quoted(turn.key)}.`,
  );
}

function whenNotSent({ key, error, steers }: Turn): string {
  // A mistyped key must not read as leave to send the prompt again.
  if (error?.code === 'key_unseen') {
    return `No ask had reached tabtether with key ${quoted(key)}. Call list to find the right key before you ask again.`;
  }
  const wayOn = steers
    ? `To send it as a follow-up instead, call ask with a new key and after ${quoted(steers)}.`
    : `Once the cause has gone, call resend with key ${quoted(key)}. To change the request, call ask with a new key.`;
  return sentences('Nothing was sent.', error?.message, wayOn);
}

/** What an agent should call, or tell its user, for a turn in this state whose text takes that many pages. */
export function nextStep(turn: Turn, pages = 1): string {
  const key = quoted(turn.key);
  const inConversation = turn.conversationUrl ? ` with conversation ${quoted(turn.conversationUrl)}` : '';
  if (turn.resentAs && !turn.answer) return `The prompt has a resend. Call wait with key ${quoted(turn.resentAs)}.`;
  if (turn.error?.code === 'conversation_full' && !turn.answer) {
    return `The conversation is full. Call compact with conversation ${key} and a new key, then ask again in the new chat, with after set to that key.`;
  }
  if (turn.resendable) {
    const resend = `resend with key ${key}, which sends it again only if a fresh look shows that ChatGPT lacks it.`;
    return turn.state === 'unknown'
      ? `The prompt may have been lost. Do not ask again under any key. Tell the user; if they agree, call ${resend}`
      : sentences(
          'ChatGPT refused the prompt.',
          turn.error?.message,
          `Do not ask again under another key. Call ${resend}`,
        );
  }
  switch (turn.state) {
    case 'queued':
    case 'sending':
    case 'generating':
      return whileUnderWay(turn);
    case 'done':
      if (turn.answer) return whenAnswered(turn, turn.answer, pages);
      return `The answer was erased.${inConversation && ` Call read${inConversation} to see it.`}`;
    case 'not_sent':
      return whenNotSent(turn);
    case 'unknown':
      return (
        'The prompt may have been sent. Do not send it again under any key. ' +
        `Tell the user to look in ChatGPT; wait with key ${key} gives the answer if the prompt is found.`
      );
    case 'stopped':
    case 'failed':
      return sentences(
        'The prompt was sent, but has no whole answer; partial holds whatever came.',
        turn.error?.message,
        turn.stopUnconfirmed && 'ChatGPT has not confirmed the stop, and may still be writing.',
        `To go on, call ask under a new key${inConversation}.`,
      );
  }
}
