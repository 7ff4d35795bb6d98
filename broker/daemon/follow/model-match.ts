import type { Answer } from '../../../shared/wire/answer.js';

const versionOf = (name: string): string => name.match(/\d+/g)?.join('.') ?? '';
const isSmall = (name: string): boolean => /mini|nano/i.test(name);

/** The picker's labels ("GPT-5.6 Sol") and the server's names ("gpt-5-6") share little but their numbers. */
export function withModelCheck(answer: Answer, asked: string | undefined): Answer {
  const wrote = answer.model;
  if (!asked || !wrote) return answer;
  const [wanted, got] = [versionOf(asked), versionOf(wrote)];
  const isOther = (wanted !== '' && got !== '' && wanted !== got) || (isSmall(wrote) && !isSmall(asked));
  return isOther ? { ...answer, modelMismatch: true } : answer;
}
