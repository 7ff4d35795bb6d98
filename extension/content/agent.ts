import { type Line, SeenIds } from '../../shared/line.js';
import type { DocumentState } from '../../shared/wire/page-reports.js';
import type { PageSettings } from '../../shared/wire/provider/command-parts.js';
import type { PageCommandKind, Task } from '../../shared/wire/provider/commands.js';
import type { FillContext } from './commands/fill.js';
import { runCommand } from './commands/run.js';
import { describeDocument, type Origin } from './conversation/document-state.js';
import { Pace } from './conversation/pace.js';
import { Watchers } from './conversation/watchers.js';
import { Witnesses } from './conversation/witnesses.js';
import type { Frames } from './frames.js';
import { PickerKeeper } from './options/picker-keeper.js';
import type { Page } from './page/page.js';
import type { StreamView } from './stream/stream-view.js';
import { WorkerLink } from './worker-link.js';

/** A page that has shown no composer by then will not show one for being drawn longer. */
const LONGEST_START_MS = 60_000;
/** These only look at what is there, so the tab need not be drawn for them. */
const UNDRAWN_COMMANDS: PageCommandKind[] = ['observe', 'watch', 'find_marker', 'withdraw'];

export interface Surroundings extends Origin {
  page: Page;
  stream: StreamView;
  /** The script started with the document, and was not injected later. */
  sawLoad: boolean;
  frames: Frames;
  connect(): Line;
  isCurrent(): boolean;
}

/** One document's side of the protocol: it reports changes as they happen, and carries out commands in order. */
export function startAgent(surroundings: Surroundings): WorkerLink {
  const { page, stream, documentId, isCurrent, connect, frames } = surroundings;
  const witnesses = new Witnesses(page, stream, surroundings.sawLoad);
  const link = new WorkerLink({
    connect,
    isCurrent,
    onConnect() {
      frames.supply(false);
      tellState(true);
      tellNeed(true);
    },
    onMessage(message) {
      if ('frame' in message) frames.supply(message.frame);
      else if ('settings' in message) configure(message.settings);
      else take(message);
    },
  });
  const watchers = new Watchers(witnesses, link, documentId, () => tellNeed());
  const picker = new PickerKeeper(witnesses, link, () => tellNeed());
  const context: FillContext = { witnesses, link, watchers, picker, frames, documentId, isCurrent, wantsStream: true };
  const seen = new SeenIds();
  let queue = Promise.resolve();
  let state: DocumentState | undefined;
  let told = '';
  let overrides = '{}';
  /** Our own typing is no news, and telling it would hold up the send. */
  let isDispatching = false;
  let drawnCommands = 0;
  let neededFrames = false;
  let stopDrawCheck: (() => void) | undefined;

  const pace = new Pace({
    page,
    stream,
    isVisible: () => frames.isInView(),
    isWatching: () => watchers.isWatching(),
    isDrawn: () => frames.isDrawn(),
    awaitsStream: () => watchers.awaitStream(),
    isGenerating: () => state?.isGenerating ?? false,
    isSettled: () => !!state?.hasEditor && state.hasMessages && !state.isGenerating && !state.blocker,
    read: () => witnesses.noteChange(),
    feed: () => watchers.feed(),
  });

  function tellState(always = false): void {
    state = describeDocument(witnesses, surroundings, state);
    const json = JSON.stringify(state);
    if (always || json !== told) link.tell({ document: state });
    told = json;
  }

  /** The worker draws the tab, if it is ours, from its load until it is ready, and then while there is work in it. */
  function tellNeed(always = false): void {
    const isReady = state?.blocker || (state?.hasEditor && (state.hasMessages || !state.conversationId));
    const isStarting = !isReady && Date.now() - surroundings.loadedAt < LONGEST_START_MS;
    const needsFrames = isStarting || drawnCommands > 0 || watchers.needPage() || picker.isPuttingBack;
    if (always || needsFrames !== neededFrames) link.tell({ needsFrames });
    if (needsFrames !== neededFrames) {
      stopDrawCheck?.();
      const tellStall = () => link.tell({ needsFrames, isUndrawn: true });
      stopDrawCheck = needsFrames ? frames.watch(tellStall) : undefined;
    }
    neededFrames = needsFrames;
  }

  function configure({ streamWitness, selectors, leftRequests }: PageSettings): void {
    const isNews = witnesses.left.join() !== leftRequests.join();
    witnesses.left = leftRequests;
    if (isNews && state) tellState();
    context.wantsStream = streamWitness;
    witnesses.wantsStream = streamWitness;
    stream.setEnabled(streamWitness);
    const json = JSON.stringify(selectors);
    if (json === overrides) return;
    overrides = json;
    page.overrideSelectors(selectors);
    tellState();
  }

  async function run({ command, changes }: Task): Promise<void> {
    const isDispatch = command.kind === 'dispatch';
    if (isDispatch) isDispatching = true;
    const isDrawn = !UNDRAWN_COMMANDS.includes(command.kind);
    drawnCommands += Number(isDrawn);
    tellNeed();
    const result = await pace.during(() => runCommand(context, command));
    drawnCommands -= Number(isDrawn);
    // The page is busiest just after the click, and the stream will tell what came of it.
    const isHeardNext = result.kind === 'dispatch' && result.mutation === 'attempted' && stream.isPresent();
    try {
      if (isDispatch) {
        isDispatching = false;
        if (!isHeardNext) tellState();
      }
    } finally {
      const completion = { commandId: command.commandId, result };
      // A reading is of no use once its connection has gone: the broker asks again.
      void (changes ? link.deliver('complete', completion) : link.call('complete', completion).catch(() => {}));
    }
    if (!isHeardNext) watchers.check();
    tellNeed();
  }

  function take(task: Task): void {
    const { command } = task;
    if (command.providerBinding.documentId !== documentId || !seen.isNew(command.commandId)) return;
    if (task.isUrgent) void run(task);
    else queue = queue.then(() => run(task)).catch(console.error);
  }

  const stop = witnesses.onChange(() => {
    if (!isCurrent()) return stop();
    // In this order, whoever learns that a turn is done also finds its tab as it now is.
    if (!isDispatching) tellState();
    watchers.check();
    tellNeed();
  });
  setTimeout(tellNeed, LONGEST_START_MS);
  link.reconnect();
  return link;
}
