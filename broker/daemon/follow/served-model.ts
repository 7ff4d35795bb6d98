// Whether the model that answered is the one that was asked for.

import { tierOf, versionOf } from '../../../shared/model-names.js';
import type { Answer } from '../../../shared/wire/answer.js';

const isOtherVersion = (name: string, asked: string): boolean => Math.abs(versionOf(name) - versionOf(asked)) > 0;

const isLesser = (name: string, asked: string): boolean =>
  versionOf(name) < versionOf(asked) || (!Number.isNaN(versionOf(name)) && tierOf(name) < tierOf(asked));

/** `named` is the caller's own choice. Otherwise the page's request counts, unless it left the choice to ChatGPT. */
export function withModelCheck(answer: Answer, named: string | undefined): Answer {
  const { model, resolvedModel, requestedModel, tool } = answer;
  const served = [model, resolvedModel].flatMap((name) => name ?? []);
  // Research has a model of its own.
  const requested = tool || /auto/i.test(requestedModel ?? '') ? undefined : requestedModel;
  const isShort = (name: string): boolean =>
    (!!requested && isLesser(name, requested)) || (!!named && (isOtherVersion(name, named) || isLesser(name, named)));
  if (served.some(isShort)) return { ...answer, modelMismatch: true };
  const isOther = served.some((name) => isOtherVersion(name, requested ?? model ?? ''));
  return isOther ? { ...answer, modelMismatch: true, modelNoLesser: true } : answer;
}
