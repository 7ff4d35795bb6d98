// A small reconciler. As with React, elements survive an update unless their key, tag or class changes.

import { redesigned } from './redesign.js';
import type { Attributes, Child, Flat, VNode } from './vnode.js';

const shown = new WeakMap<Node, VNode>();

function flatten(children: Child[], into: Flat[] = []): Flat[] {
  for (const child of children) {
    if (Array.isArray(child)) flatten(child, into);
    else if (child) into.push(child);
  }
  return into;
}

/** `true` gives an empty attribute, `false` none; `key` is identity, `on…` a handler, and `part` a name for redesigns. */
export function h(tag: string, attributes: Attributes = {}, ...children: Child[]): VNode {
  return redesigned({ tag, attributes, children: flatten(children) });
}

export const div = (attributes: Attributes, ...children: Child[]) => h('div', attributes, children);
export const span = (attributes: Attributes, ...children: Child[]) => h('span', attributes, children);
export const button = (attributes: Attributes, ...children: Child[]) =>
  h('button', { type: 'button', ...attributes }, children);

const identity = ({ tag, attributes }: VNode) => `${tag} ${attributes.key ?? attributes.class ?? ''}`;

function create({ tag }: VNode): Element {
  const isSvg = ['svg', 'path', 'g', 'text'].includes(tag);
  return isSvg ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
}

function update(element: Element, next: VNode): Element {
  const previous = shown.get(element);
  if (previous === next) return element;
  for (const name of Object.keys({ ...previous?.attributes, ...next.attributes })) {
    const value = next.attributes[name];
    if (name === 'key' || name === 'part' || value === previous?.attributes[name]) continue;
    if (name.startsWith('on')) Reflect.set(element, name, value || null);
    else if (value === undefined || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? '' : String(value));
  }
  shown.set(element, next);
  patch(element, next.children);
  return element;
}

export function patch(parent: Element, children: Child[]): void {
  const spare = new Map<string, Node[]>();
  for (let node = parent.lastChild; node; node = node.previousSibling) {
    const vnode = shown.get(node);
    const name = vnode ? identity(vnode) : node.nodeName;
    if (!spare.get(name)?.push(node)) spare.set(name, [node]);
  }
  const nodes = flatten(children).map((child) => {
    if (child instanceof Node) return child;
    if (typeof child !== 'string')
      return update((spare.get(identity(child))?.pop() as Element) ?? create(child), child);
    const text = spare.get('#text')?.pop() ?? document.createTextNode(child);
    if (text.nodeValue !== child) text.nodeValue = child;
    return text;
  });
  const kept = new Set(nodes);
  for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove();
  let cursor = parent.firstChild;
  for (const node of nodes) {
    if (node === cursor) cursor = cursor.nextSibling;
    else parent.insertBefore(node, cursor);
  }
}
