import { isSameDraft } from '../../../shared/same-text.js';
import type { Command, CommandResult, PageCommandKind, ResultOf } from '../../../shared/wire/commands.js';
import { listChats } from '../chats/list.js';
import { troubleFrom } from '../refuse.js';
import type { Context } from './context.js';
import { diagnose } from './diagnose.js';
import { dispatch } from './dispatch.js';
import { prepare } from './fill.js';
import { findMarker, observe } from './observe.js';
import { read } from './read.js';
import { stop } from './stop.js';

type Handler<Kind extends PageCommandKind> = (
  context: Context,
  command: Command<Kind>,
) => ResultOf<Kind> | Promise<ResultOf<Kind>>;

const HANDLERS: { [Kind in PageCommandKind]?: Handler<Kind> } = {
  observe,
  read,
  prepare,
  dispatch,
  stop,
  diagnose,
  find_marker: findMarker,
  watch: ({ watchers }, { watch, stay }) => ({ kind: 'sighting', sighting: watchers.watch(watch, stay) }),
  list_chats: ({ witnesses }) => listChats(witnesses),
  async withdraw({ witnesses: { page } }, { text }) {
    if (isSameDraft(page.composer()?.text() ?? '', text)) await page.composer()?.write('');
    return { kind: 'withdrawn' };
  },
};

/** It never rejects. */
export async function runCommand(context: Context, command: Command<PageCommandKind>): Promise<CommandResult> {
  try {
    return await (HANDLERS[command.kind] as Handler<PageCommandKind>)(context, command);
  } catch (error) {
    const { code, message } = troubleFrom(error);
    return { kind: 'failed', code, message, retryable: true, failoverSafe: command.kind !== 'dispatch' };
  }
}
