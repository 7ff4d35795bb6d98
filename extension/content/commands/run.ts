import { describeError } from '../../../shared/errors.js';
import { isSameDraft } from '../../../shared/same-text.js';
import type { Command, CommandResult, PageCommandKind, ResultOf } from '../../../shared/wire/provider/commands.js';
import { archive } from '../chats/archive.js';
import { describeChat } from '../chats/describe.js';
import { listChats } from '../chats/list.js';
import { rename } from '../chats/rename.js';
import { refuse, troubleFrom } from '../refuse.js';
import { compareWitnesses } from './compare-witnesses.js';
import { diagnose } from './diagnose.js';
import { dispatch } from './dispatch.js';
import { fetchArtifact } from './fetch-artifact.js';
import { type FillContext, prepare } from './fill.js';
import { listModels } from './list-models.js';
import { newChat } from './new-chat.js';
import { findMarker, observe } from './observe.js';
import { read } from './read.js';
import { search } from './search.js';
import { stop } from './stop.js';

type Handler<Kind extends PageCommandKind> = (
  context: FillContext,
  command: Command<Kind>,
) => ResultOf<Kind> | Promise<ResultOf<Kind>>;

const HANDLERS: { [Kind in PageCommandKind]: Handler<Kind> } = {
  observe,
  read,
  search,
  prepare,
  dispatch,
  stop,
  diagnose,
  find_marker: findMarker,
  new_chat: newChat,
  watch: ({ watchers }, { watch, stay }) => ({ kind: 'sighting', sighting: watchers.watch(watch, stay) }),
  list_chats: ({ witnesses }, command) => listChats(witnesses, command),
  list_models: listModels,
  describe_chat: ({ witnesses }, { identity }) => describeChat(witnesses, identity),
  rename: ({ witnesses }, { identity, title }) => rename(witnesses, identity, title),
  archive: ({ witnesses }, { identity }) => archive(witnesses, identity),
  fetch_artifact: fetchArtifact,
  compare_witnesses: compareWitnesses,
  async withdraw({ witnesses: { page } }, { text }) {
    if (isSameDraft(page.composer()?.text() ?? '', text)) await page.composer()?.write('');
    return { kind: 'withdrawn' };
  },
  async put_draft({ witnesses: { page } }, { text }) {
    const composer = page.composer() ?? refuse('composer_missing', 'The page shows no composer.');
    return { kind: 'draft_put', isWritten: composer.text() === '' && (await composer.write(text)) === 'written' };
  },
};

/** These use no menu and no key, so they need not wait while the picker is put back. */
const WITHOUT_GESTURES: PageCommandKind[] = ['watch', 'observe', 'read', 'search', 'find_marker', 'stop'];

/** It never rejects. */
export async function runCommand(context: FillContext, command: Command<PageCommandKind>): Promise<CommandResult> {
  try {
    const handle = async () => (HANDLERS[command.kind] as Handler<PageCommandKind>)(context, command);
    return await (WITHOUT_GESTURES.includes(command.kind) ? handle() : context.picker.alone(handle));
  } catch (error) {
    const { code, message } = troubleFrom(error);
    const { retryable } = describeError(code, message);
    return { kind: 'failed', code, message, retryable, failoverSafe: command.kind !== 'dispatch' };
  }
}
