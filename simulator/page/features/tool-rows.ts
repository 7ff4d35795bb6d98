import type { Hint } from '../../hints.js';
import type { ToolMenu } from '../composer/tool-menu.js';
import { t } from '../labels.js';
import { isClassic } from '../runtime.js';
import { button, div, span } from '../vdom.js';
import type { Attributes, Child } from '../vnode.js';

/** No row has an id, and its title runs into its description. */
export function toolRows(menu: ToolMenu): Child {
  const item = (attributes: Attributes, ...content: Child[]) =>
    isClassic
      ? div({ class: '__menu-item', tabindex: 0, ...attributes }, content)
      : button({ 'data-list-navigation-item': 'true', ...attributes }, content);
  const row = (hint: Hint) =>
    item(
      { onclick: (event: Event) => menu.choose(hint, event) },
      div({}, span({}, hint.label), span({}, hint.description)),
    );
  const builtIn = [item({}, div({}, span({}, t('Add photos & files')))), menu.rows.filter(({ tool }) => tool).map(row)];
  const apps = menu.rows.filter(({ tool }) => !tool).map(row);
  if (isClassic) return div({ class: 'popover' }, builtIn, apps);
  return div(
    { 'data-mention-list-scroll-area': true },
    div({ 'data-mention-section-id': 'chatgpt-primary' }, builtIn),
    apps.length > 0 && div({ 'data-mention-section-id': 'plugins' }, apps),
  );
}
