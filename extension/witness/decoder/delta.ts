import { type Fields, isFields, records, text } from '../../json.js';

/** One document per channel, and the last delta's channel, path and operation, which the next may leave out. */
export interface DeltaState {
  documents: Fields;
  last: Fields;
}

/** `appended` is the new text when a string merely grew, which spares the reader a look at the whole of it. */
export type DeltaListener = (document: unknown, path: string, appended: string) => void;

export const firstDelta = (): Fields => ({ c: 0, p: '', o: 'add' });
export const emptyDeltaState = (): DeltaState => ({ documents: {}, last: firstDelta() });

const OPERATION = /^(add|replace|remove|append|truncate)$/;
const UNSAFE_KEY = /^(__proto__|constructor|prototype)$/;

function joined(old: unknown, added: unknown): unknown {
  if (typeof old === 'string') return old + text(added);
  if (Array.isArray(old)) for (const item of [added].flat()) old.push(item);
  else if (!isFields(old) || !isFields(added)) return added;
  else for (const key of Object.keys(added)) if (!UNSAFE_KEY.test(key)) old[key] = added[key];
  return old;
}

/** Returns whether a string grew at its end. */
function operate(root: Fields, keys: string[], operation: unknown, value: unknown): boolean {
  let parent = root;
  for (const [depth, name] of keys.entries()) {
    const array = Array.isArray(parent) ? parent : undefined;
    const key = array && name === '-' ? `${array.length}` : name;
    // An index far past the end would make a huge sparse array.
    if (UNSAFE_KEY.test(key) || (array && !(/^\d+$/.test(key) && +key <= array.length))) break;
    const old = Object.hasOwn(parent, key) ? parent[key] : undefined;
    if (depth < keys.length - 1) {
      // Text for a document whose start was missed must not make a message out of nothing.
      if (!isFields(old) && (depth < 2 || operation === 'remove')) break;
      if (!isFields(old)) parent[key] = keys[depth + 1] === '0' ? [] : {};
      parent = parent[key] as Fields;
    } else if (operation === 'append') {
      parent[key] = joined(old, value);
      return typeof old === 'string';
    } else if (operation === 'add' && array) array.splice(+key, 0, value);
    else if (operation === 'add' || operation === 'replace') parent[key] = value;
    else if (operation === 'remove' && array) array.splice(+key, 1);
    else if (operation === 'remove') delete parent[key];
    else if (operation === 'truncate' && typeof value === 'number' && (typeof old === 'string' || Array.isArray(old)))
      parent[key] = old.slice(0, value);
  }
  return false;
}

/** Returns false if it may have changed a message's text in a way that is not understood. */
export function applyDelta(state: DeltaState, delta: Fields, listener: DeltaListener): boolean {
  const { documents, last } = state;
  for (const key of ['c', 'p', 'o']) last[key] = delta[key] ?? last[key];
  if (typeof last.c !== 'number') return false;
  const channel = `${last.c}`;

  const apply = (path: string, operation: unknown, value: unknown): boolean => {
    if (operation === 'patch') return records(value).every((item) => apply(path + text(item.p), item.o, item.v));
    if (!OPERATION.test(text(operation))) return path.startsWith('/message/metadata');
    const keys = path.split('/').map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
    const grew = operate(documents, keys.with(0, channel), operation, value);
    listener(documents[channel], path, grew ? text(value) : '');
    return true;
  };
  return apply(text(last.p), last.o, delta.v);
}
