import { TabtetherError } from './errors.js';
import { MAX_FITTED_CHARACTERS, MAX_TYPED_CHARACTERS, MAX_UPLOADS } from './limits.js';
import type { AskParams } from './wire/ask.js';

/** Otherwise the prompt goes as an attachment. */
export function isTyped({ prompt, fitted }: Pick<AskParams, 'prompt' | 'fitted'>): boolean {
  return fitted ? fitted.isTyped && prompt.length <= MAX_FITTED_CHARACTERS : prompt.length <= MAX_TYPED_CHARACTERS;
}

/** Throws for options that cannot go together. */
export function checkCombination(params: AskParams): void {
  const uploads = (params.uploads?.length ?? 0) + Number(!isTyped(params));
  const { conversation, project, after, ifLastMessage, manual, marker } = params;
  const faults: [unknown, string][] = [
    [conversation !== undefined && project !== undefined, 'Name a conversation or a project, not both.'],
    [params.continue && (conversation ?? project ?? after) !== undefined, 'continue finds the conversation by itself.'],
    [params.interrupt && (conversation ?? after) === undefined && !params.continue, 'interrupt needs a conversation.'],
    [
      manual && (params.continue || params.interrupt || params.context?.length),
      'A manual turn takes no continue, interrupt or context.',
    ],
    [ifLastMessage && conversation === undefined && !after && !params.continue, 'ifLastMessage needs a conversation.'],
    [manual && marker === false, 'A manual turn is known only by its marker.'],
    [manual && uploads > 0, 'A manual turn cannot carry uploads, or a prompt too long to paste.'],
    [
      manual && (params.model || params.effort || after || ifLastMessage),
      'For a manual turn, you choose the model and the moment.',
    ],
    [
      manual && (params.tool || params.app || params.temporary),
      'For a manual turn, you choose the tool and the kind of chat.',
    ],
    [params.tool && params.app, 'Name a tool or an app, not both.'],
    [params.temporary && (conversation ?? project) !== undefined, 'A temporary chat is in no conversation or project.'],
    [
      params.temporary && (params.title || params.archive),
      'A temporary chat is not listed, so it has no title and no archive.',
    ],
  ];
  const fault = faults.find(([applies]) => applies)?.[1];
  if (fault) throw new TabtetherError('invalid_request', fault);
  if (uploads > MAX_UPLOADS) {
    throw new TabtetherError('too_many_uploads', `The turn has ${uploads} uploads; the limit is ${MAX_UPLOADS}.`);
  }
}
