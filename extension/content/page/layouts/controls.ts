/** Menus and controls that commands work, in any layout. These are named `site.…` too. */
export const CONTROL_SELECTORS = {};
