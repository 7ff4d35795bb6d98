import type { Swap } from '../../../shared/wire/provider/command-parts.js';
import { type Exchange, hasEndedOnWire, isDelivered } from '../conversation/exchange.js';
import type { Witnesses } from '../conversation/witnesses.js';
import type { WorkerLink } from '../worker-link.js';
import { type Labels, setChoice, swapsIn } from './choice.js';
import { withoutEscape } from './gestures.js';
import { takeVisitedSteps } from './slider.js';

/** Longer than any turn. It only ends the wait for a message that never shows. */
const GIVE_UP_MS = 24 * 60 * 60_000;

/** The page may read the picker long after the click. A reply or a failure shows that its request is built. */
const hasLeftPage = (exchange: Exchange): boolean =>
  isDelivered(exchange) || hasEndedOnWire(exchange) || exchange.shown?.status() === 'failed';

/** Tells the broker what this page has chosen, and puts the person's model and effort back when the prompt has gone. */
export class PickerKeeper {
  isPuttingBack = false;
  private gestures: Promise<unknown> = Promise.resolve();
  /** Rises whenever a prompt takes the picker, which calls off a putting back that is still waiting. */
  private round = 0;
  private noted = '[]';
  /** What the running turn was sent with. */
  private swapsOfTurn: Swap[] = [];

  constructor(
    private readonly witnesses: Witnesses,
    private readonly link: WorkerLink,
    /** `isPuttingBack` has changed. */
    private readonly onChange = (): void => {},
  ) {}

  /** Work that uses menus or the composer never overlaps a putting back. */
  alone<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.gestures.then(work).finally(() => this.notePassedSteps());
    this.gestures = result.catch(() => {});
    return result;
  }

  /** A prompt is about to set the picker. */
  take(): void {
    this.round++;
    this.noted = '[]';
  }

  /** Resolves once the journal has what the picker shows. */
  async note(): Promise<void> {
    const swaps = swapsIn(this.witnesses.page) ?? [];
    const json = JSON.stringify(swaps);
    if (swaps.length > 0 && json !== this.noted) await this.link.call('note_choice', { swaps });
    this.noted = json;
  }

  /** A steer's request names a model too, so the running turn's is chosen again if it has been put back. */
  async chooseForSteer(): Promise<void> {
    const { page } = this.witnesses;
    if (JSON.stringify(this.swapsOfTurn) === JSON.stringify(swapsIn(page) ?? [])) return;
    const labels = Object.fromEntries(this.swapsOfTurn.map(({ part, ours }) => [part, ours]));
    await this.choose(labels);
  }

  /** Call it after the click. It never throws. */
  async afterPress(attemptId: string, find: () => Exchange | undefined, isSteer: boolean): Promise<void> {
    const [swaps, round] = [swapsIn(this.witnesses.page), this.round];
    if (!isSteer) this.swapsOfTurn = swaps ?? [];
    if (!swaps) return;
    // The page may send a rejected steer again as an ordinary message.
    const hasGone = (exchange = find()): boolean => !!exchange && (isSteer ? isDelivered : hasLeftPage)(exchange);
    if (!(await this.until(round, hasGone))) return;
    const exchange = find();
    if (!isSteer && exchange && isDelivered(exchange))
      void this.link.deliver('note_choice', { swaps, sentAs: attemptId });
    await this.putBackSoon(round);
  }

  /** Call it within `alone`. A person may have pressed Send on our draft, and then their request is awaited. */
  async afterRefusal(): Promise<void> {
    if (!this.showsOurs()) return;
    const { round } = this;
    const isFree = (last = this.witnesses.exchanges().at(-1)): boolean => !last || hasLeftPage(last);
    if (isFree()) await this.putBack(round);
    if (!this.showsOurs()) return;
    // A failure here leaves the refusal as it is, and the next prompt notes the picker again.
    await this.note().catch(() => {});
    void this.until(round, isFree).then((isMet) => (isMet ? this.putBackSoon(round) : undefined));
  }

  /** The account remembers each step that the slider passes, so a page that was loading meanwhile may start on one. */
  private notePassedSteps(): void {
    const steps = takeVisitedSteps();
    const usual = swapsIn(this.witnesses.page)?.find(({ part }) => part === 'effort')?.usual ?? steps.at(-1);
    const passed = [...new Set(steps)]
      .filter((step) => step !== usual)
      .map((ours) => ({ part: 'effort', usual, ours }));
    if (passed.length > 0) void this.link.deliver('note_choice', { swaps: passed, isPassing: true });
  }

  private showsOurs(): boolean {
    return Boolean(swapsIn(this.witnesses.page)?.length);
  }

  /** False if another prompt has taken the picker meanwhile. */
  private async until(round: number, condition: () => boolean): Promise<boolean> {
    const isMet = await this.witnesses.until(() => round !== this.round || condition(), GIVE_UP_MS);
    return isMet && round === this.round;
  }

  /** The picker may be locked or redrawn while the answer is written, so a second try follows the answer. */
  private async putBackSoon(round: number): Promise<void> {
    if (this.showsOurs()) await this.alone(() => this.putBack(round));
    if (this.showsOurs() && (await this.until(round, () => !this.witnesses.isGenerating())))
      await this.alone(() => this.putBack(round));
  }

  /** A failure harms no turn: the journal has the swap, and the next prompt puts it back or is refused. */
  private async putBack(round: number): Promise<void> {
    if (round !== this.round) return;
    this.isPuttingBack = true;
    this.onChange();
    await this.choose({}).catch(() => {});
    this.isPuttingBack = false;
    this.onChange();
  }

  private choose(labels: Labels): Promise<void> {
    const work = () => setChoice(this.witnesses.page, labels);
    return this.witnesses.isGenerating() ? withoutEscape(work) : work();
  }
}
