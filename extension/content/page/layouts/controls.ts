/** Menus and controls that commands work, in any layout. These are named `site.…` too. */
export const CONTROL_SELECTORS = {
  plusButton: '[data-composer-navigation-target="add-context"],[data-testid="composer-plus-btn"]',
  plusRow:
    '[data-mention-list-scroll-area] [data-list-navigation-item],' +
    ':is(.popover,[role="menu"]):not([data-state="closed"]) :is(.__menu-item,[role^="menuitem"])',
  /** In the form: the buttons among which a tool's chip is looked for. */
  toolChip: 'button[aria-label]:not([aria-haspopup],[aria-expanded],[aria-pressed="false"],[type="submit"])',
  /** Proof of a temporary chat as it stands, and the places whose wording can say so. */
  temporarySign: 'button[aria-label^="Turn off temporary" i]',
  temporaryLabel: 'header,main :is(h1,h2),[aria-pressed="true"],[aria-checked="true"]',

  sidebarToggle: 'button[aria-controls*="sidebar" i],button[aria-label*="sidebar" i]',
  chatRow: '[data-sidebar-chatgpt-conversation-key]',
  /** In a row. */
  chatTitle: '[data-thread-title],.truncate',
  chatRowMenu: 'button[aria-haspopup="menu"]',
  chatMenu: '[data-testid="conversation-options-button"],header button[aria-label="More"]',
  /** In a chat's menu. The first two have no known markup, so unless overridden they are found by their wording. */
  renameItem: ':not(*)',
  archiveItem: ':not(*)',
  deleteItem: '[data-testid*="delete" i],[data-color="danger"],[class*="danger"],[class*="destructive"]',
  titleInput: 'input[name="title-editor"],:is([role="dialog"],dialog) input:is(:not([type]),[type="text"])',
};
