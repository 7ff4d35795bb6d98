import type { Answer } from './wire/answer.js';

type Judged = Pick<Answer, 'lossy' | 'toolIgnored' | 'modelMismatch' | 'modelNoLesser' | 'model' | 'resolvedModel'>;

export function mismatchOf({ model, resolvedModel }: Judged): string {
  if (resolvedModel) return `ChatGPT names both ${model} and ${resolvedModel} as the answer's writer.`;
  return `The answer was written by ${model ?? 'another model'}, not the one asked for.`;
}

/** Each way in which an answer is not what was asked for, as a sentence. Any of them makes the exit code 7. */
export function shortfallsOf(answer: Judged): string[] {
  const { lossy, toolIgnored, modelMismatch, modelNoLesser } = answer;
  return [
    toolIgnored && 'ChatGPT did not use the tool that was asked for. Its reply may be a question back.',
    modelMismatch && !modelNoLesser && mismatchOf(answer),
    lossy && `The answer may lack something: ${lossy}`,
  ].flatMap((sentence) => sentence || []);
}
