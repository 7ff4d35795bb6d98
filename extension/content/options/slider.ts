import { all, isChosen, only } from '../page/dom/find.js';
import { until } from '../page/dom/until.js';
import type { View } from '../page/view.js';
import { GESTURE_DEADLINE_MS, pressKey } from './gestures.js';
import { findEffort, isAbove, isSurelyEffort } from './labels.js';
import { inMenu, labelOf, openMenu } from './menu.js';
import type { Choice, Picked } from './picked.js';
import { parseStatus, type StepStatus } from './step-status.js';

const visited: string[] = [];

/** The steps that the slider has been on since the last call, in order. */
export const takeVisitedSteps = (): string[] => visited.splice(0);

/** The effort slider in the open picker. It names only the step that it is on, so its choices are found by walking it. */
export class Slider {
  private readonly start: number;
  /** The steps that it has been on. */
  private readonly seen: (Choice | undefined)[];

  constructor(private readonly view: View) {
    this.start = this.position();
    this.seen = Array.from({ length: this.status()?.count ?? this.value('max') - this.value('min') + 1 });
  }

  static isIn = (view: View): boolean => inMenu(view, view.css.effortSlider).length > 0;

  /** The status follows the thumb by a frame, so it counts only once both are on the same step. */
  status(): StepStatus | undefined {
    const ids = this.row()?.getAttribute('aria-describedby')?.split(/\s+/) ?? [];
    const chosenModel = inMenu(this.view, this.view.css.modelRow).find(isChosen);
    const codeName = chosenModel && /\d\s+(\S+)$/.exec(labelOf(chosenModel))?.[1];
    const said = ids.flatMap((id) => parseStatus(document.getElementById(id)?.textContent ?? '', codeName) ?? []);
    return said.find(({ step }) => step === this.position() + 1);
  }

  async label(): Promise<string | undefined> {
    return (await this.look())?.name;
  }

  async slideTo(wanted: string): Promise<Picked> {
    const isUpward = isAbove(wanted, (await this.label()) ?? '');
    const isFound = await this.survey((name) => isSurelyEffort(name, wanted), isUpward);
    const labels = this.seen.map((step) => step?.name ?? '');
    const step = isFound ? this.position() : findEffort(labels, wanted);
    // The account remembers the effort, so a refusal puts it back.
    await this.walk(step ?? this.start);
    const outcome = this.position() !== step ? 'unavailable' : step === this.start ? 'kept' : 'changed';
    return { outcome, choices: labels.filter(Boolean) };
  }

  /** Every step that it can reach, and `undefined` for the others. It ends where it began. */
  async steps(): Promise<(Choice | undefined)[]> {
    await this.survey(() => false);
    await this.walk(this.start);
    return this.seen;
  }

  private thumb = (): HTMLElement | undefined => only(inMenu(this.view, this.view.css.effortSlider));
  private row = (): Element | null | undefined => this.thumb()?.closest('[aria-describedby]');
  private value = (name: string): number => Number(this.thumb()?.getAttribute(`aria-value${name}`));
  private position = (): number => this.value('now') - this.value('min');

  /** The row itself is also disabled while the models are in front, which is no limit. */
  private isLocked(step: number): boolean {
    const track = this.thumb()?.parentElement?.closest(
      '[data-orientation][aria-disabled],[data-orientation][data-locked]',
    );
    const tick = all(this.row() ?? undefined, '[data-selected]')[step];
    return Boolean(
      track?.matches('[aria-disabled="true"],[data-locked="true"]') || tick?.matches('[data-locked="true"]'),
    );
  }

  private async look(): Promise<Choice | undefined> {
    if (!this.thumb()) return undefined;
    const status = await until(() => this.status(), GESTURE_DEADLINE_MS);
    if (status)
      this.seen[status.step - 1] = { name: status.name, chosen: status.step - 1 === this.start, disabled: false };
    if (status) visited.push(status.name);
    return status && this.seen[status.step - 1];
  }

  private async survey(isWanted: (name: string) => boolean, isUpward = false): Promise<boolean> {
    const top = this.seen.length - 1;
    return (await this.walk(isUpward ? top : 0, isWanted)) || this.walk(isUpward ? 0 : top, isWanted);
  }

  /** The picker can open on its list of models. Choosing the chosen one brings the slider to the front. */
  private async uncover(): Promise<void> {
    const { view } = this;
    const isCovered = (): boolean => !!this.thumb()?.closest('[inert]');
    for (const controls of [
      () => inMenu(view, view.css.modelRow).filter(isChosen),
      () => inMenu(view, view.css.modelList),
    ]) {
      const control = isCovered() ? controls()[0] : undefined;
      control?.click();
      if (control) await until(() => !isCovered(), GESTURE_DEADLINE_MS);
      if (control) await openMenu(view);
    }
  }

  /** Gives whether it has stopped at a wanted step. It also stops before a locked one, which would open an offer. */
  private async walk(target: number, isWanted?: (name: string) => boolean): Promise<boolean> {
    const direction = Math.sign(target - this.position());
    for (let isFirst = true; ; isFirst = false) {
      const step = await this.look();
      if (step && isWanted?.(step.name)) return true;
      const from = this.position();
      if (!step || !((target - from) * direction > 0) || this.isLocked(from + direction)) return false;
      if (isFirst) await this.uncover();
      const thumb = this.thumb();
      if (!thumb) return false;
      pressKey(this.view, thumb, direction > 0 ? 'ArrowRight' : 'ArrowLeft');
      if (!(await until(() => (this.position() - from) * direction > 0, GESTURE_DEADLINE_MS))) return false;
    }
  }
}
