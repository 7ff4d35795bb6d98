import type { EffortChoice, ModelChoice } from '../../settings.js';
import { inFrame } from '../drawing.js';
import { t } from '../labels.js';
import { invalidate, isClassic, isGated, logPress, pass, settings } from '../runtime.js';
import type { Attributes } from '../vnode.js';

/** The model and effort menu's state. The choices themselves live in the page's settings. */
export class Picker {
  readonly #allEfforts = settings.efforts;
  isOpen = false;
  /** Whether the list of models is in front, rather than the efforts. */
  showsModels = false;
  showsOlderModels = false;
  /** The step that the slider's status names. It follows the slider by a frame. */
  namedEffort = settings.effort;
  #saving: Promise<unknown> = Promise.resolve();
  #atOpening = { model: '', effort: '' };

  constructor() {
    document.addEventListener('keydown', ({ key }) => key === 'Escape' && this.close());
    document.addEventListener('pointerdown', ({ target }) => {
      if (!(target instanceof Element && target.closest('[role=menu], [aria-haspopup=menu]'))) this.close();
    });
    this.#fitEfforts();
    if (settings.disabledEfforts.includes(settings.effort)) settings.effort = 'none';
    if (settings.modelBeforeSettling && isGated('modelLabel')) void this.#settleLate();
  }

  /** The account's real default arrives late, and overrides whatever was chosen meanwhile. */
  async #settleLate(): Promise<void> {
    const { model } = settings;
    settings.model = settings.modelBeforeSettling;
    await pass('modelLabel');
    settings.model = model;
    invalidate();
  }

  get model(): ModelChoice {
    return (
      settings.models.find(({ slug }) => slug === settings.model) ?? { slug: settings.model, label: settings.model }
    );
  }

  get effort(): EffortChoice | undefined {
    return settings.efforts.find(({ value }) => value === settings.effort);
  }

  get hasSlider(): boolean {
    return !isClassic || settings.effortControl === 'slider';
  }

  get effortLabel(): string {
    return this.effort ? t(this.effort.label) : '';
  }

  get triggerAttributes(): Attributes {
    const toggle = () => {
      if (this.isOpen) return this.close();
      logPress('picker');
      // A picker with a slider opens on its last view.
      const showsModels = this.hasSlider && (settings.limitView || this.showsModels);
      this.namedEffort = settings.effort;
      inFrame(() => this.#change({ isOpen: true, showsModels }));
    };
    return {
      'aria-haspopup': 'menu',
      'aria-expanded': String(this.isOpen),
      'data-state': this.isOpen ? 'open' : 'closed',
      [`on${settings.pickerOpensOn}`]: (event: MouseEvent) => {
        if (event.button === 0) toggle();
      },
      onkeydown: (event: KeyboardEvent) => {
        if (!['Enter', ' ', 'ArrowDown'].includes(event.key)) return;
        event.preventDefault();
        toggle();
      },
    };
  }

  #change(fields: { isOpen?: boolean; showsModels?: boolean }): void {
    if (fields.isOpen) this.#atOpening = { model: settings.model, effort: settings.effort };
    if (fields.isOpen === false) this.#takeBack();
    this.showsOlderModels = false;
    Object.assign(this, fields);
    invalidate();
  }

  #takeBack(): void {
    const { pickerTakesBack: times, model, effort } = settings;
    if (!times || (model === this.#atOpening.model && effort === this.#atOpening.effort)) return;
    Object.assign(settings, this.#atOpening, { pickerTakesBack: times === true || times - 1 });
  }

  close(): void {
    if (this.isOpen) this.#change({ isOpen: false });
  }

  showModels(showsModels = true): void {
    this.#change({ showsModels });
  }

  showOlderModels(): void {
    this.showsOlderModels = true;
    invalidate();
  }

  choose(choice: { model: string } | { effort: string }): void {
    if ('effort' in choice && settings.disabledEfforts.includes(choice.effort)) return;
    if ('model' in choice && settings.disabledModels.includes(choice.model)) return;
    Object.assign(settings, choice);
    this.#fitEfforts();
    if (settings.remembersPicks) {
      const { model, effort } = settings;
      this.#saving = this.#saving.then(() =>
        fetch('/simulator/pick', { method: 'POST', body: JSON.stringify({ model, effort }) }),
      );
    }
    inFrame(() => {
      this.namedEffort = settings.effort;
      invalidate();
    });
    invalidate();
  }

  /** A model that lacks the chosen effort gets its lowest. */
  #fitEfforts(): void {
    if (Object.keys(settings.missingEfforts).length === 0) return;
    const missing = settings.missingEfforts[settings.model] ?? [];
    settings.efforts = this.#allEfforts.filter(({ value }) => !missing.includes(value));
    if (!this.effort) settings.effort = settings.efforts[0]?.value ?? 'none';
  }
}
