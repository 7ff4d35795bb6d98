// The site changes one control at a time. So each control has its own signs, from dated attributes down to role and place.

import { only } from './dom/find.js';

/** One way to know a control. `says` is for `doctor`. */
export interface Sign {
  says: string;
  matches(): HTMLElement[];
}

export interface Found {
  control: HTMLElement;
  /** The strongest sign that counts, if that is not the first. */
  weakerSign?: string;
}

function hasSize(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0;
}

/** The only match. A page can keep an earlier copy of a control, displayed but of no size. */
export const single = (matches: HTMLElement[]): HTMLElement | undefined =>
  only(matches.length > 1 ? matches.filter(hasSize) : matches);

/** A sign counts if it has exactly one match. If two that count disagree, the page is not understood. */
export function bySigns(signs: Sign[]): Found | undefined {
  const found = signs.map((sign) => single(sign.matches()));
  const strongest = found.findIndex(Boolean);
  const control = found[strongest];
  if (!control || found.some((other) => other && other !== control)) return undefined;
  return { control, weakerSign: strongest > 0 ? signs[strongest]?.says : undefined };
}
