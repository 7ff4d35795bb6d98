import { mismatchOf, shortfallsOf } from '../../../../shared/shortfall.js';
import type { Answer } from '../../../../shared/wire/answer.js';
import type { ChatChange, Turn } from '../../../../shared/wire/turn.js';
import { explain } from '../terminal/output.js';
import { styled, type Text } from '../terminal/screen.js';
import { keyArgument } from '../terminal/text.js';
import { note, saveCommand, stateLabel, waitCommand } from './turn.js';

type Remark = Text | false | undefined;

function onArtifacts(key: string, { markdown, artifacts = [] }: Answer): Remark[] {
  const made = artifacts.every(({ kind }) => kind === 'image') ? ['an image', 'images'] : ['a file', 'files'];
  const isAlone = artifacts.length > 0 && !markdown.trim();
  return [
    isAlone && note(`The answer is only ${made[Number(artifacts.length > 1)]}, with no text.`),
    ...artifacts.map(({ kind, name, ref, path }) =>
      path ? `saved: ${path}` : note(`ChatGPT made the ${kind} ${name ?? ref}`),
    ),
    artifacts.some(({ path }) => !path) && `To get ${artifacts.length > 1 ? 'them' : 'it'}: ${saveCommand(key)}`,
  ];
}

function onAnswer(key: string, answer: Answer): Remark[] {
  return [
    ...shortfallsOf(answer).map(note),
    answer.modelNoLesser && note(mismatchOf(answer)),
    answer.toolIgnored && `To reply: tabtether ask --after ${keyArgument(key).replace(/^-- /, '')} "…"`,
    ...onArtifacts(key, answer),
  ];
}

function onChange(done: string, change: ChatChange | undefined, { key, state }: Turn): Remark {
  if (change?.state === 'pending') return state === 'done' && styled('dim', `The conversation is still to be ${done}.`);
  if (change?.state !== 'failed') return undefined;
  return [note(`The conversation was not ${done}. `), change.error ? explain(change.error, key) : ''];
}

/** What a person should know beside the answer, or in place of it. */
export function remarksOn(turn: Turn): Text[] {
  const { key, state, error, waitingFor, answer, resentAs } = turn;
  const remarks = [
    error && !waitingFor && [stateLabel(state), ': ', explain(error, key)],
    turn.resendable &&
      !error?.fix.includes('tabtether resend') &&
      `To send it again, if ChatGPT does not have it: tabtether resend ${keyArgument(key)}`,
    resentAs && note(`Its resend is ${turn.resendState}: ${waitCommand(resentAs)}`),
    turn.steered && answer && note('A message was added while it ran, so the answer is to both.'),
    turn.stopUnconfirmed &&
      note(`ChatGPT has not confirmed the stop, and may write on: tabtether recheck ${keyArgument(key)}`),
    ...(answer ? onAnswer(key, answer) : []),
    onChange('renamed', turn.renamed, turn),
    onChange('archived', turn.archived, turn),
    turn.pruned && error?.code !== 'text_erased' && note('Its prompt and its text were erased.'),
    turn.draftLeft && note("The prompt is still in ChatGPT's editor. Clear it, so that nobody sends it by accident."),
    turn.draftStashed && note(`Your draft was put aside: tabtether show --draft ${keyArgument(key)}`),
  ];
  return remarks.filter((remark): remark is Text => Boolean(remark));
}

export function sourcesOf({ answer }: Turn): string[] {
  return (answer?.sources ?? []).map(({ url, title }) => (title ? `${title}, ${url}` : url));
}
