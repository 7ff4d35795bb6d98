import { invalidate } from '../runtime.js';
import { div } from '../vdom.js';
import type { Child } from '../vnode.js';

let shown = '';
let timer: ReturnType<typeof setTimeout> | undefined;

export function showToast(text: string): void {
  shown = text;
  clearTimeout(timer);
  if (text) timer = setTimeout(showToast, 5000, '');
  invalidate();
}

export const toast = (): Child => shown !== '' && div({ class: 'toast-root' }, div({ role: 'alert' }, shown));
