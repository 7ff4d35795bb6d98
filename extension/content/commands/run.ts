import { isSameDraft } from '../../../shared/same-text.js';
import type { PageCommand } from '../../../shared/wire/commands.js';
import type { Check } from '../../../shared/wire/page-reports.js';
import type { CommandResult } from '../../../shared/wire/results.js';
import { refuse, troubleFrom } from '../refuse.js';
import type { CommandOf, Context } from './context.js';
import { diagnose } from './diagnose.js';
import { dispatch, prepare } from './dispatch.js';
import { observe, read, showsMarker } from './read.js';

const APPEAR_MS = 3000;

/** Only the turn that was named is stopped, never one that has taken its place. */
async function stop({ witnesses, watchers }: Context, { watch }: CommandOf<'stop'>): Promise<boolean> {
  const button = () => {
    const [ours, last] = [watchers.locate(watch)?.exchange, witnesses.exchanges().at(-1)];
    return ours && last && ours.id === last.id && witnesses.isGenerating(last)
      ? witnesses.page.stopButton()
      : undefined;
  };
  await witnesses.until(() => button() || !witnesses.isGenerating(), APPEAR_MS);
  const found = button();
  found?.click();
  return found !== undefined;
}

function checkWitness({ witnesses, wantsStream }: Context): Check {
  const name = 'witness';
  if (!wantsStream)
    return { name, status: 'skipped', detail: 'streamWitness is off, so answers are read from the page.' };
  if (witnesses.stream.isPresent()) return { name, status: 'ok', detail: 'The stream witness runs in the page.' };
  return {
    name,
    status: 'broken',
    detail: 'No stream witness runs in the page.',
    fix: 'Reload the extension, then the tab.',
  };
}

async function carryOut(context: Context, command: PageCommand): Promise<CommandResult> {
  const { witnesses, watchers } = context;
  const { page } = witnesses;
  switch (command.kind) {
    case 'observe':
      if (!witnesses.shows(command.identity)) refuse('target_identity_changed', 'The tab no longer shows the target.');
      return { kind: 'observation', observation: observe(witnesses, command) };
    case 'read':
      return { kind: 'transcript', transcript: await read(witnesses, command) };
    case 'list_chats':
      await witnesses.until(() => page.listedConversations().length > 0, APPEAR_MS);
      return { kind: 'chats', conversationIds: page.listedConversations() };
    case 'find_marker':
      return {
        kind: 'marker_matches',
        observation: showsMarker(witnesses, command.marker) ? observe(witnesses) : undefined,
      };
    case 'watch':
      return { kind: 'sighting', sighting: watchers.watch(command.watch, command.stay) };
    case 'prepare':
      return prepare(context, command);
    case 'dispatch':
      return dispatch(context, command);
    case 'withdraw':
      if (isSameDraft(page.composer()?.text() ?? '', command.text)) await page.composer()?.write('');
      return { kind: 'withdrawn' };
    case 'stop':
      return { kind: 'stop_pressed', pressed: await stop(context, command) };
    case 'diagnose': {
      const capture = command.capture ? page.capture() : undefined;
      return {
        kind: 'diagnosis',
        checks: [...(await diagnose(page.view(), page.selectors())), checkWitness(context)],
        capture,
      };
    }
  }
}

/** It never rejects. */
export function runCommand(context: Context, command: PageCommand): Promise<CommandResult> {
  return carryOut(context, command).catch((error: unknown): CommandResult => {
    const { code, message } = troubleFrom(error);
    return { kind: 'failed', code, message, retryable: true, failoverSafe: command.kind !== 'dispatch' };
  });
}

export function complete({ link }: Context, { commandId }: PageCommand, result: CommandResult): void {
  const completion = { commandId, result };
  // Any other result is of no use once its connection has gone: the broker asks again.
  const isWorthKeeping = result.kind === 'dispatch';
  void (isWorthKeeping ? link.deliver('complete', completion) : link.call('complete', completion).catch(() => {}));
}
