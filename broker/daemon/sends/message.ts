import { optionsIn } from '../../../shared/wire/composer-options.js';
import type { Draft, Fence, StoredFile, Watch } from '../../../shared/wire/provider/command-parts.js';
import type { FileStore } from '../journal/file-store.js';
import type { Journal } from '../journal/journal.js';
import { attemptIdOf, type TurnRecord } from '../journal/records.js';

export function storePromptFile(files: FileStore, prompt: string): Promise<StoredFile> {
  return files.store('prompt.txt', 'text/plain', [Buffer.from(prompt)]);
}

/** What goes into the composer. The marker comes first, since a collapsed bubble shows only the beginning. */
export function typedText(journal: Journal, turn: TurnRecord): string {
  const { promptFile, request } = turn;
  const body = promptFile
    ? `My message is in the attached file ${promptFile.name}. Read all of it, and reply as if I had typed it here.`
    : (journal.texts.get(turn, 'prompt') ?? '');
  return request.marker ? `${request.marker}\n${body}` : body;
}

export function draftOf(journal: Journal, turn: TurnRecord, fence: Fence): Draft {
  const { request, promptFile } = turn;
  return {
    ...optionsIn(request),
    text: typedText(journal, turn),
    files: promptFile ? [promptFile, ...request.files] : request.files,
    mode: request.mode,
    ifLastMessage: request.ifLastMessage,
    fence,
  };
}

export function watchOf(journal: Journal, turn: TurnRecord): Watch {
  const { conversationId, userMessageId, permit, request } = turn;
  const [attemptId, text] = [attemptIdOf(turn), typedText(journal, turn)];
  return { attemptId, text, marker: request.marker, conversationId, baseline: permit?.baseline, userMessageId };
}
