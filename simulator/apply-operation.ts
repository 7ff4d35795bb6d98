import type { Operation } from './wire.js';

type Container = Record<string, unknown>;

function appended(current: unknown, addition: unknown): unknown {
  if (typeof current === 'string') return current + String(addition);
  if (Array.isArray(current)) return current.concat(addition);
  return { ...(current as Container), ...(addition as Container) };
}

/** Applies a delta below the root of `document`. The server stores, and the page shows, what this gives. */
export function applyOperation(document: object, { p, o, v }: Operation): void {
  if (o === 'patch') {
    for (const item of v as Operation[]) applyOperation(document, { ...item, p: p + item.p });
    return;
  }
  const steps = p.split('/').slice(1);
  const key = steps.pop() ?? '';
  const parent = steps.reduce((node, step) => node[step] as Container, document as Container);
  if (o === 'append') parent[key] = appended(parent[key], v);
  else if (o === 'truncate') parent[key] = (parent[key] as string | unknown[]).slice(0, Number(v));
  else if (o === 'remove') delete parent[key];
  else parent[key] = v;
}
