type Props = Record<string, string | number | boolean | undefined | ((event: never) => unknown)>;

/** An element to draw. Strings only ever become text nodes and attribute values, so no text can become markup. */
export interface View {
  tag: string;
  /** Attributes, `on…` handlers, and a `key` that tells it from its siblings. */
  props: Props;
  children: (View | string)[];
}
export type Content = View | string | false | undefined | Content[];

const drawn = new WeakMap<Node, View>();

function flatten(content: Content): (View | string)[] {
  if (Array.isArray(content)) return content.flatMap(flatten);
  return content ? [content] : [];
}

/** `h('p.note.small', {}, 'text')` */
export function h(selector: string, props: Props = {}, ...children: Content[]): View {
  const [tag = 'div', ...classes] = selector.split('.');
  return { tag, props: { class: classes.join(' ') || undefined, ...props }, children: flatten(children) };
}

function kindOf(view: View | string | undefined): string {
  return typeof view === 'object' ? `${view.tag} ${view.props.key ?? view.props.class ?? ''}` : '#text';
}

function update(node: Node, view: View | string): void {
  if (typeof view === 'string') {
    if (node.nodeValue !== view) node.nodeValue = view;
    return;
  }
  const element = node as Element;
  const before = drawn.get(node)?.props ?? {};
  for (const name of Object.keys({ ...before, ...view.props })) {
    const value = view.props[name];
    if (name === 'key' || value === before[name]) continue;
    if (name.startsWith('on')) Reflect.set(element, name, value ?? null);
    else if (value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
  drawn.set(node, view);
  draw(element, view.children);
}

/** Changes only what differs, so that focus, selection, scrolling and typed text outlive a live update. */
export function draw(parent: Element, content: Content): void {
  const spare = [...parent.childNodes];
  const pairs = flatten(content).map((view) => {
    const index = spare.findIndex((node) => kindOf(drawn.get(node)) === kindOf(view));
    const kept = index < 0 ? undefined : spare.splice(index, 1)[0];
    return { view, node: kept ?? (typeof view === 'string' ? new Text() : document.createElement(view.tag)) };
  });
  // Removing first means that a kept node need not move, which would take its focus.
  for (const node of spare) node.remove();
  pairs.forEach(({ view, node }, index) => {
    update(node, view);
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}
