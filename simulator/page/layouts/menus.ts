import type { ModelChoice } from '../../settings.js';
import type { Picker } from '../composer/picker.js';
import { t } from '../labels.js';
import { settings } from '../runtime.js';
import { type Attributes, type Child, div, span, type VNode } from '../vdom.js';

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

function effortSlider(picker: Picker): Child {
  const { efforts } = settings;
  const position = efforts.findIndex(({ value }) => value === settings.effort);
  const onkeydown = ({ key }: KeyboardEvent) => {
    const step = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[key] ?? 0;
    const next = efforts[efforts.findIndex(({ value }) => value === settings.effort) + step];
    if (next && !picker.showsModels && !settings.limitView) picker.choose({ effort: next.value });
  };
  const range = { 'aria-valuemin': 0, 'aria-valuemax': efforts.length - 1, 'aria-valuenow': position };
  const slider = span({
    role: 'slider',
    tabindex: 0,
    'aria-label': t('Thinking effort'),
    'aria-valuetext': picker.effortLabel,
    ...range,
    ...(settings.limitView && disabled),
  });
  return (
    efforts.length > 0 &&
    div({ 'data-model-picker-power-slider': true, onkeydown }, slider, span({}, picker.effortLabel))
  );
}

export function shellMenu(picker: Picker): Child {
  const layer = (active: boolean, ...content: Child[]) =>
    div({ inert: !active, 'aria-hidden': !active && 'true' }, content);
  const toggle = {
    role: 'menuitem',
    tabindex: 0,
    'aria-expanded': String(picker.showsModels),
    onclick: () => picker.showModels(),
  };
  return popup(
    div(
      { 'data-model-picker-view': picker.showsModels ? 'advanced' : 'simple' },
      layer(!picker.showsModels, div(toggle, picker.model.label), effortSlider(picker)),
      layer(
        picker.showsModels,
        settings.models.map((model) => modelRow(picker, model, () => picker.showModels(false))),
        settings.limitView &&
          settings.efforts
            .filter(({ value }) => settings.disabledEfforts.includes(value))
            .map(({ label }) =>
              radio(
                false,
                false,
                disabled,
                div({ 'data-menu-row-content': 'true' }, span({ class: 'min-w-0 truncate' }, t(label))),
              ),
            ),
      ),
    ),
  );
}

export function classicMenu(picker: Picker): Child {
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
