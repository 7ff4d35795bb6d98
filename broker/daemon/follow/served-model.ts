// Whether the model that answered is the one that was asked for.

import type { Answer } from '../../../shared/wire/answer.js';

/** Lowest first. A name with none of these words is an instant model's. */
const TIERS = [/nano/i, /mini/i, /instant/i, /thinking|-t$|^o\d/i, /\bpro\b/i];
const USUAL_TIER = 2;

function tierOf(name: string): number {
  const tier = TIERS.findIndex((words) => words.test(name));
  return tier < 0 ? USUAL_TIER : tier;
}

/** The picker's labels ("GPT-5.6 Sol") and the server's names ("gpt-5-6") share little but this. NaN if it has none. */
function versionOf(name: string): number {
  const [, major, minor = 0] = /(\d+)(?:[.-](\d{1,2})(?!\d))?/.exec(name) ?? [];
  return Number(major) + Number(minor) / 100;
}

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
