import type { ModelChoice } from '../../settings.js';
import type { Picker } from '../composer/picker.js';
import { t } from '../labels.js';
import { isClassic, logPress, settings } from '../runtime.js';
import { button, div, span } from '../vdom.js';
import type { Attributes, Child, VNode } from '../vnode.js';

const popup = (...children: Child[]) =>
  div(
    { 'data-radix-popper-content-wrapper': true },
    div({ role: 'menu', 'data-state': 'open', 'data-radix-menu-content': true, tabindex: -1 }, children),
  );

const disabled: Attributes = { 'aria-disabled': 'true', 'data-disabled': true };

function radio(checked: boolean, choose: (() => void) | false, attributes: Attributes, ...content: Child[]): VNode {
  const state = { 'aria-checked': String(checked), 'data-state': checked ? 'checked' : 'unchecked' };
  return div({ role: 'menuitemradio', tabindex: 0, ...state, ...attributes, onclick: choose }, content);
}

function modelRow(picker: Picker, { slug, label, subtitle }: ModelChoice, onChosen: () => void): VNode {
  const checked = slug === settings.model;
  const isDisabled = settings.disabledModels.includes(slug);
  const choose = () => {
    picker.choose({ model: slug });
    onChosen();
  };
  const name = span({ class: 'min-w-0 truncate' }, label);
  const content = subtitle
    ? div({ class: 'flex-col' }, name, span({ class: 'block text-xs text-tertiary truncate' }, t(subtitle)))
    : name;
  // Rows in the layer behind take no clicks, scripted ones included.
  return radio(
    checked,
    picker.showsModels && !isDisabled && choose,
    { 'data-model-selected': checked, ...(isDisabled && disabled) },
    div({ 'data-menu-row-content': 'true' }, content),
  );
}

const STEP_WORDING = {
  en: ', # of %.',
  ja: '、% 件中 # 件目',
  zh: '，第 # 项，共 % 项。',
  de: ', # von %.',
  pt: ', # de %.',
};

/** The thumb has no text. Its row takes the keys, and is described by a status that names the step. */
function effortSlider(picker: Picker): Child {
  const { limitView, disabledEfforts } = settings;
  const efforts = settings.efforts.slice(0, limitView ? 1 : undefined);
  const stepOf = (effort: string) => efforts.findIndex(({ value }) => value === effort);
  const onkeydown = ({ key }: KeyboardEvent) => {
    const next = efforts[stepOf(settings.effort) + ({ ArrowRight: 1, ArrowLeft: -1 }[key] ?? 0)];
    if (next && !picker.showsModels) picker.choose({ effort: next.value });
  };
  const named = stepOf(picker.namedEffort);
  const step = STEP_WORDING[settings.language].replace('#', `${named + 1}`).replace('%', `${efforts.length}`);
  const status = `${limitView ? `${versionOf(picker.model)} ` : ''}${t(efforts[named]?.label ?? '')}${step}`;
  const ticks = efforts.map(({ value }, index) =>
    span({
      'data-selected': String(index <= stepOf(settings.effort)),
      'data-locked': disabledEfforts.includes(value) && 'true',
    }),
  );
  const range = { 'aria-valuemin': 0, 'aria-valuemax': efforts.length - 1, 'aria-valuenow': stepOf(settings.effort) };
  const track = span(
    { 'data-orientation': 'horizontal', 'aria-disabled': String(limitView) },
    !isClassic && div({}, ticks),
    span({}, span({ role: 'slider', 'aria-hidden': 'true', 'data-orientation': !isClassic && 'horizontal', ...range })),
  );
  const row = {
    role: 'menuitem',
    'aria-label': t('Power'),
    'aria-describedby': '_r_nq_ _r_nr_',
    'data-reasoning-slider': !isClassic && 'true',
    ...((picker.showsModels || limitView) && disabled),
    onkeydown,
  };
  return (
    efforts.length > 0 && [
      span({ id: '_r_nq_', role: !isClassic && 'status' }, status),
      span({ id: '_r_nr_' }, 'Use Left and Right arrow keys to adjust power'),
      div(
        row,
        div({ [isClassic ? 'data-model-reasoning-effort-slider' : 'data-model-picker-power-slider']: true }, track),
      ),
    ]
  );
}

const versionOf = ({ version, label }: ModelChoice) => version ?? label.replace('GPT-', '');

/** Shell's picker, and Classic's last. The models and the slider are two layers, of which one is inert. */
export function sliderMenu(picker: Picker): Child {
  const { showsModels } = picker;
  const layer = (active: boolean, ...content: Child[]) =>
    div({ inert: !active, 'aria-hidden': String(!active), 'data-active': String(active) }, content);
  const toggle = {
    role: 'menuitem',
    'aria-label': t('Select model'),
    ...(isClassic ? { 'aria-expanded': String(showsModels) } : { 'data-model-picker-view-toggle': 'true' }),
    onclick: () => picker.showModels(),
  };
  const rows = (isOlder: boolean) =>
    settings.models
      .filter((model) => Boolean(model.isOlder) === isOlder)
      .map((model) => modelRow(picker, model, () => picker.showModels(false)));
  const older = {
    role: 'menuitem',
    'aria-haspopup': 'menu',
    'aria-expanded': String(picker.showsOlderModels),
    onclick: showsModels && (() => picker.showOlderModels()),
  };
  const outOfReach = settings.efforts
    .filter(({ value }) => settings.limitView && settings.disabledEfforts.includes(value))
    .map(({ label }) => radio(false, false, disabled, div({ 'data-menu-row-content': 'true' }, span({}, t(label)))));
  const view = showsModels ? 'advanced' : 'simple';
  return [
    popup(
      div(
        isClassic
          ? { 'data-testid': 'composer-intelligence-picker-content', role: 'group', 'data-view': view }
          : { 'data-model-picker-view': view },
        layer(
          !showsModels,
          div(toggle, span({ class: 'truncate' }, span({}, versionOf(picker.model)), span({}, picker.effortLabel))),
          effortSlider(picker),
        ),
        layer(showsModels, rows(false), rows(true).length > 0 && div(older, t('Older models')), outOfReach),
      ),
    ),
    picker.showsOlderModels && popup(rows(true)),
  ];
}

/** All that Free has of a picker. */
export function thinkButton(picker: Picker): Child {
  const isOn = settings.effort !== 'none';
  const onclick = () => {
    logPress('think');
    picker.choose({ effort: isOn ? 'none' : 'standard' });
  };
  return settings.effortControl === 'think' && button({ 'aria-pressed': String(isOn), onclick }, t('Think'));
}

export function classicMenu(picker: Picker): Child {
  if (picker.hasSlider) return sliderMenu(picker);
  const models = div(
    { role: 'group' },
    settings.models.map((model) => modelRow(picker, model, () => picker.close())),
  );
  const efforts = settings.efforts.map(({ value, label }) => {
    const choose = () => {
      picker.choose({ effort: value });
      picker.close();
    };
    const version = value === 'none' && span({ class: 'text-token-text-tertiary' }, picker.model.label);
    return radio(
      value === settings.effort,
      choose,
      { 'aria-disabled': settings.disabledEfforts.includes(value) && 'true' },
      span({ class: 'flex' }, span({ class: 'truncate' }, t(label)), version),
    );
  });
  const open = () => picker.showModels();
  const onkeydown = ({ key }: KeyboardEvent) => {
    if (key === 'ArrowRight' || key === 'Enter') open();
  };
  const submenu = {
    role: 'menuitem',
    tabindex: 0,
    'aria-haspopup': 'menu',
    'data-has-submenu': true,
    'aria-expanded': String(picker.showsModels),
  };
  return [
    popup(
      div(
        { 'data-testid': 'composer-intelligence-picker-content', role: 'group' },
        div({ class: '__menu-label' }, t('Intelligence')),
        div({ role: 'group' }, efforts),
        div({ role: 'separator' }),
        div(
          { ...submenu, onclick: open, onpointermove: open, onkeydown },
          span({ class: 'truncate' }, picker.model.label),
        ),
      ),
    ),
    picker.showsModels && popup(models),
  ];
}
