import type { ErrorCode } from '../../../shared/error-codes.js';
import { codeForWording } from '../../../shared/notice-wording.js';
import type { Trouble } from '../../../shared/wire/answer.js';
import { wordsOf } from './dom/text.js';

const MAX_NOTICE_LENGTH = 300;

export function trouble(code: ErrorCode, message: string): Trouble {
  return { code, message };
}

export const ARCHIVED = trouble('conversation_archived', 'The chat is archived, so it takes no message.');

/** Such a turn is marked as cancelled, like a stopped one. Only the words of its header differ. */
export const SAYS_FAILED =
  /fail|error|fehlgeschlagen|fehler|falh|échou|échec|fall[oóid]|non riuscit|mislukt|не удал|сбой|ошибк|失[敗败]|실패/i;
export const THINKING_FAILED = trouble('turn_failed', 'ChatGPT says that its thinking failed.');

export const QUESTIONS = {
  approval: trouble('approval_needed', 'ChatGPT asks whether it may use an app.'),
  choice: trouble('answer_choice', 'ChatGPT offers two answers to choose from.'),
};

/** `otherwise` is the code for wording that is not known. */
export function troubleIn(notice: Element, otherwise: ErrorCode): Trouble {
  const words = wordsOf(notice, 'button').slice(0, MAX_NOTICE_LENGTH);
  const code = codeForWording(words) ?? otherwise;
  return trouble(code, words || 'ChatGPT shows a notice without text.');
}
