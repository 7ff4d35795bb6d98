import { toErrorInfo } from '../../../shared/errors.js';
import type { TurnReport } from '../../../shared/wire/methods.js';
import { Actions } from '../parts/actions.js';
import { Latest } from '../parts/latest.js';
import { call } from '../parts/worker.js';

const PROGRESS_POLL_MS = 20_000;
const BETWEEN_PATCHES_MS = 300;

/** The turn that the person has selected, with what they have done to it since. */
export class OpenTurn {
  readonly report: Latest<TurnReport>;
  readonly actions: Actions;
  /** The answer so far, while it is being written. */
  liveText = '';
  /** How many characters of each long text were asked for, by its heading. */
  readonly shownLengths = new Map<string, number>();
  isConfirmingAbandon = false;
  /** The outcome of the last action, where nothing else shows it. It is about a text's heading or a state. */
  remark?: { about: string; text: string };
  private isClosed = false;
  private isFollowing = false;

  constructor(
    readonly key: string,
    private readonly onChange: () => void,
  ) {
    this.actions = new Actions(onChange);
    this.report = new Latest(
      () => call('show', { key }),
      () => {
        onChange();
        void this.followAnswer();
      },
    );
  }

  close(): void {
    this.isClosed = true;
  }

  private get isBeingWatched(): boolean {
    return !this.isClosed && !document.hidden && this.report.value?.turn.state === 'generating';
  }

  private async followAnswer(): Promise<void> {
    if (this.isFollowing) return;
    this.isFollowing = true;
    try {
      for (let position: string | undefined; this.isBeingWatched; ) {
        const reply = await call('progress', { key: this.key, position, timeoutMs: PROGRESS_POLL_MS });
        position = reply.position;
        this.liveText = this.liveText.slice(0, reply.text.offset) + reply.text.text;
        this.onChange();
        if (reply.ended) break;
        await new Promise((resolve) => setTimeout(resolve, BETWEEN_PATCHES_MS));
      }
    } catch (error) {
      this.report.error = toErrorInfo(error);
      this.onChange();
    }
    this.isFollowing = false;
  }
}
