// One simulator and one plain browser for the tests of a file, and a person's gestures in its tabs.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll } from 'vitest';
import { startSimulator } from '../../simulator/index.js';
import { launchLightBrowser } from './light-browser.js';

const opened = [];
export let site;
export let browser;

export function useSimulatorPage() {
  const scratch = mkdtempSync(join(tmpdir(), 'simulator-'));
  beforeAll(async () => {
    site = await startSimulator({ needsDrawing: false, readLimits: false });
    browser = await launchLightBrowser(site, scratch);
  });
  afterEach(async () => {
    for (const tab of opened.splice(0)) await browser.closeTab(tab);
    site.reset();
  });
  afterAll(async () => {
    await browser?.close();
    await site?.close();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  });
}

export async function open(url = site.url, background = true) {
  const tab = await browser.openTab(url, { background });
  opened.push(tab);
  return tab;
}
export const texts = (tab, css) =>
  browser.evaluate(tab, (css) => [...document.querySelectorAll(css)].map((node) => node.textContent), css);
export const shows = (tab, css) => browser.waitFor(tab, (css) => document.querySelector(css) !== null, css);
export const click = async (tab, css) => {
  await shows(tab, css);
  await browser.evaluate(tab, (css) => document.querySelector(css).click(), css);
};
export const path = (tab) => browser.evaluate(tab, () => location.pathname);
export const answers = (tab) =>
  texts(
    tab,
    '[data-chatgpt-selection-message-id], [data-message-author-role=assistant], [data-assistant-markdown-root]',
  );
export const sendButton = 'form button[type=submit]:enabled, [data-testid=send-button]:enabled';

export async function write(tab, text, method = 'dom') {
  await shows(tab, 'form .ProseMirror');
  await browser.evaluate(
    tab,
    ({ text, method }) => {
      const editor = document.querySelector('form .ProseMirror');
      const literal = document.createElement('span');
      literal.setAttribute('data-prompt-literal-paste', '');
      literal.append(
        ...text.split('\n').flatMap((line, index) => (index ? [document.createElement('br'), line] : [line])),
      );
      const clipboardData = new DataTransfer();
      clipboardData.setData(
        method === 'pasteHtml' ? 'text/html' : 'text/plain',
        method === 'pasteHtml' ? literal.outerHTML : text,
      );
      editor.focus();
      if (method === 'dom') editor.firstChild.replaceChildren(literal);
      else if (method === 'insertHTML') document.execCommand(method, false, literal.outerHTML);
      else if (method === 'insertText') document.execCommand(method, false, text);
      else editor.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
    },
    { text, method },
  );
}

export async function ask(tab, text, method) {
  await write(tab, text, method);
  await click(tab, sendButton);
}
