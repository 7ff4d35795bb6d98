/** Menus and controls that commands work, in any layout. These are named `site.…` too. */
export const CONTROL_SELECTORS = {
  plusButton: '[data-composer-navigation-target="add-context"],[data-testid="composer-plus-btn"]',
  plusRow:
    '[data-mention-list-scroll-area] [data-list-navigation-item],' +
    ':is(.popover,[role="menu"]):not([data-state="closed"]) :is(.__menu-item,[role^="menuitem"])',
  /** In the form: the buttons among which a tool's chip is looked for. */
  toolChip: 'button[aria-label]:not([aria-haspopup],[aria-expanded],[aria-pressed="false"],[type="submit"])',
  /** Proof of a temporary chat as it stands, and the places whose wording can say so. */
  temporarySign: '[data-testid="temporary-chat-label"],button[aria-label^="Turn off temporary" i]',
  temporaryLabel: 'header,main :is(h1,h2),[aria-pressed="true"],[aria-checked="true"]',

  sidebarToggle:
    '[data-testid$="-sidebar-button"],[data-app-shell-sidebar-trigger],button[aria-controls*="sidebar" i],' +
    'button[aria-label*="sidebar" i]',
  chatRow: '[data-sidebar-chatgpt-conversation-key]',
  /** In a row. */
  chatTitle: '[data-thread-title],.truncate',
  chatRowMenu: 'button[aria-haspopup="menu"]',
  chatMenu: '[data-testid="conversation-options-button"],header button[aria-label="More"]',
  /** In a chat's menu. Without a match, the first two are found by their wording. */
  renameItem: '[data-testid="rename-chat-menu-item"]',
  archiveItem: '[data-testid="archive-chat-menu-item"]',
  deleteItem: '[data-testid*="delete" i],[data-color="danger"],[class*="danger"],[class*="destructive"]',
  titleInput: 'input[name="title-editor"],:is([role="dialog"],dialog) input:is(:not([type]),[type="text"])',
};
