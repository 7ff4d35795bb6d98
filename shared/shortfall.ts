import type { Answer } from './wire/answer.js';

type Judged = Pick<Answer, 'lossy' | 'toolIgnored' | 'modelMismatch' | 'model'>;

/** Each way in which an answer is not what was asked for, as a sentence. Any of them makes the exit code 7. */
export function shortfallsOf({ lossy, toolIgnored, modelMismatch, model }: Judged): string[] {
  return [
    toolIgnored && 'ChatGPT did not use the tool that was asked for. Its reply may be a question back.',
    modelMismatch && `The answer was written by ${model ?? 'another model'}, not the one asked for.`,
    lossy && `The answer may lack something: ${lossy}`,
  ].flatMap((sentence) => sentence || []);
}
