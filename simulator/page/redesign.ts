// The `change` setting: one thing about the markup is different, and the page works as before.

import { settings } from './runtime.js';
import type { Attributes, VNode } from './vnode.js';

const { change } = settings;
const RENAMED_TAGS: Record<string, string> = { button: 'a', form: 'div', div: 'section', span: 'i' };

/** Without its `type`, a button in a form would submit. No site would ship that. */
const keepsWorking = (attributes: Attributes, name: string) => name === 'type' && attributes.type !== 'submit';

export function changedAttributes(attributes: Attributes): Attributes {
  if (!change || change.kind === 'part' || change.kind === 'tag') return attributes;
  const { kind, name, how } = change;
  const isRenamed = how === 'renamed';
  if (kind === 'attribute') {
    if (attributes[name] === undefined || attributes[name] === false || keepsWorking(attributes, name))
      return attributes;
    if (name === 'type') return { ...attributes, type: 'button' };
    return { ...attributes, [name]: undefined, [`data-x-${name}`]: isRenamed && attributes[name] };
  }
  if (kind === 'label') {
    return attributes['aria-label'] === name ? { ...attributes, 'aria-label': isRenamed && 'Other words' } : attributes;
  }
  const classes = String(attributes.class ?? '').split(' ');
  const changed = classes.flatMap((one) => (one !== name ? one : isRenamed ? `x-${one}` : []));
  return classes.includes(name) ? { ...attributes, class: changed.join(' ') } : attributes;
}

const element = (tag: string, attributes: Attributes, children: VNode['children']): VNode => ({
  tag,
  attributes,
  children,
});
const partOf = (child: VNode['children'][number]) => (child as Partial<VNode>).attributes?.part;

/** A copy has no handlers, and none of the live editor. */
function copyOf(child: VNode['children'][number]): VNode | string {
  if (typeof child === 'string') return child;
  if (child instanceof Node) {
    const attributes = [...(child as Element).attributes].map(({ name, value }) => [name, value]);
    return element('div', Object.fromEntries(attributes), []);
  }
  const kept = Object.entries(child.attributes).filter(([name]) => !name.startsWith('on') && name !== 'part');
  return element(child.tag, Object.fromEntries(kept), child.children.map(copyOf));
}

function changedChildren(children: VNode['children']): VNode['children'] {
  if (change === false || change.kind !== 'part') return children;
  const part = children.find((child) => partOf(child) === change.name) as VNode | undefined;
  if (!part) return children;
  const others = children.filter((child) => child !== part);
  if (change.how === 'moved') return children[0] === part ? [...others, part] : [part, ...others];
  const wrapper = element('div', { key: part.attributes.key }, [part]);
  // The page's earlier, collapsed copy of a part: displayed, but of no size.
  const copy = element('div', { key: 'copy', style: 'transform:scale(0);position:absolute' }, [copyOf(part)]);
  return children.flatMap((child) => (child !== part ? child : change.how === 'wrapped' ? wrapper : [copy, part]));
}

export function redesigned(node: VNode): VNode {
  if (!change) return node;
  const { tag, attributes, children } = node;
  if (change.kind !== 'tag' || change.name !== tag)
    return element(tag, changedAttributes(attributes), changedChildren(children));
  return element(
    RENAMED_TAGS[tag] ?? 'div',
    tag === 'button' ? { ...attributes, role: 'button' } : attributes,
    children,
  );
}
