import { LAYOUTS, SITE_SELECTORS } from './layouts/index.js';
import type { Layout, LayoutSelectors } from './layouts/layout.js';

/** The named selectors with a person's overrides applied. */
export interface Selectors {
  site: typeof SITE_SELECTORS;
  layouts: { layout: Layout; css: LayoutSelectors; overridden: Set<string> }[];
  /** Why each ignored override was ignored, by its name. */
  refused: Map<string, string>;
}

function isValidCss(css: string): boolean {
  try {
    // Selectors are joined into lists, where a bracket left open is no longer forgiven.
    document.createDocumentFragment().querySelector(`${css},a`);
    return true;
  } catch {
    return false;
  }
}

export function selectorsWith(overrides: Record<string, string>): Selectors {
  const site = { ...SITE_SELECTORS };
  const layouts = LAYOUTS.map((layout) => ({ layout, css: { ...layout.selectors }, overridden: new Set<string>() }));
  const refused = new Map<string, string>();
  for (const [name, css] of Object.entries(overrides)) {
    const [, owner, key = ''] = /^(\w+)\.(\w+)$/.exec(name) ?? [];
    const entry = layouts.find(({ layout }) => layout.name === owner);
    const table = owner === 'site' ? site : entry?.css;
    if (!table || !Object.hasOwn(table, key)) refused.set(name, 'No selector has this name.');
    else if (!isValidCss(css)) refused.set(name, `The override is not valid CSS: ${css}`);
    else {
      Object.assign(table, { [key]: css });
      entry?.overridden.add(key);
    }
  }
  return { site, layouts, refused };
}
