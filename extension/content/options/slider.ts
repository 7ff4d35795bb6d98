import { isChosen, isEnabled, isInside, only } from '../page/dom/find.js';
import { wordsOf } from '../page/dom/text.js';
import { until } from '../page/dom/until.js';
import type { View } from '../page/view.js';
import { GESTURE_DEADLINE_MS, pressKey } from './gestures.js';
import { findEffort, namesEffort } from './labels.js';
import { inMenu } from './menu.js';
import type { Choice, Picked } from './picker.js';

/** The effort slider in the open picker. It names only the step that it is on, so its choices are found by walking it. */
export class Slider {
  private readonly start: number;
  /** The steps that it has been on. */
  private readonly seen: (Choice | undefined)[];

  constructor(private readonly view: View) {
    this.start = this.position();
    this.seen = Array.from({ length: this.value('max') - this.value('min') + 1 });
  }

  label(): string | undefined {
    const thumb = this.thumb();
    const frame = thumb?.closest('[data-model-picker-power-slider]');
    return thumb && (thumb.getAttribute('aria-valuetext') || (frame && wordsOf(frame)) || `${this.position() + 1}`);
  }

  async slideTo(wanted: string): Promise<Picked> {
    const isOnWanted = (): boolean => {
      const step = this.look();
      return !!step && !step.disabled && namesEffort(step.name, wanted);
    };
    const isFound = await this.survey(isOnWanted);
    const labels = this.seen.map((step) => (step && !step.disabled ? step.name : ''));
    const step = isFound ? this.position() : findEffort(labels, wanted);
    // The account remembers the effort, so a refusal puts it back.
    await this.walk(step ?? this.start);
    const outcome = this.position() !== step ? 'unavailable' : step === this.start ? 'kept' : 'changed';
    return { outcome, choices: labels.filter(Boolean) };
  }

  /** Every step that it can reach, and `undefined` for the others. It ends where it began. */
  async steps(): Promise<(Choice | undefined)[]> {
    await this.survey(() => void this.look(), false);
    await this.walk(this.start);
    return this.seen;
  }

  private thumb = (): HTMLElement | undefined => only(inMenu(this.view, this.view.css.effortSlider));
  private value = (name: string): number => Number(this.thumb()?.getAttribute(`aria-value${name}`));
  private position = (): number => this.value('now') - this.value('min');

  private look(): Choice | undefined {
    const [thumb, name, position] = [this.thumb(), this.label(), this.position()];
    if (!thumb || !name) return undefined;
    // At a limit the whole slider is disabled, and the lowest step is what a prompt gets.
    this.seen[position] = { name, chosen: position === this.start, disabled: !isEnabled(thumb) && position > 0 };
    return this.seen[position];
  }

  private async survey(isThere: () => unknown, mayUncover = true): Promise<boolean> {
    if (isThere()) return true;
    if (mayUncover) await this.uncover();
    return (await this.walk(0, isThere)) || this.walk(this.seen.length - 1, isThere);
  }

  /** The picker can open on its list of models. Choosing the chosen one brings the slider to the front. */
  private async uncover(): Promise<void> {
    if (!this.isCovered()) return;
    inMenu(this.view, this.view.css.modelRow).find(isChosen)?.click();
    await until(() => !this.isCovered(), GESTURE_DEADLINE_MS);
  }

  private isCovered(): boolean {
    const thumb = this.thumb();
    return !!thumb && isInside(thumb, '[inert]');
  }

  /** Stops early where `isThere`, or where the slider will not move, as before a disabled step. */
  private async walk(target: number, isThere = (): unknown => false): Promise<boolean> {
    const direction = Math.sign(target - this.position());
    while (!isThere()) {
      const [thumb, from] = [this.thumb(), this.position()];
      if (!thumb || this.isCovered() || !((target - from) * direction > 0)) return false;
      pressKey(this.view, thumb, direction > 0 ? 'ArrowRight' : 'ArrowLeft');
      if (!(await until(() => (this.position() - from) * direction > 0, GESTURE_DEADLINE_MS))) return false;
    }
    return true;
  }
}
