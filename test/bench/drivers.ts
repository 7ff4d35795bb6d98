// The ways to put a prompt to the simulator. Each gives a function from a prompt to its answer, in one conversation.
// The floor alone gives no answer: it reads the stream's bytes and decodes nothing.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { launchChromium } from '../../simulator/index.js';
import { startRig } from '../support/rig.js';
import { timelineOf } from '../support/timeline.js';
import { inspect } from './meters.js';

const EDITOR = 'form .ProseMirror';
const SEND = 'form button[type=submit]:enabled';

export const newConversation = (site) => site.createConversation({ exchanges: [{ prompt: 'Hi', answer: 'Hello.' }] });

export async function withRig(options, work) {
  const rig = await startRig({ browserFlags: [], ...options });
  try {
    return await work(rig);
  } finally {
    await rig.close();
  }
}

/** The same Chromium with no extension, on the rig's simulator. */
export async function withBareBrowser({ site, scratch, homeDir }, work) {
  const profileDir = join(scratch, randomUUID());
  const browser = await launchChromium({ site, profileDir, homeDir, debuggingPort: true, env: { TMPDIR: scratch } });
  try {
    return await work(browser);
  } finally {
    await browser.kill();
  }
}

export function tabtether(rig, { url } = newConversation(rig.site)) {
  return async (prompt) => {
    const turn = await rig.turn({ key: randomUUID(), prompt, conversation: url });
    if (turn.state !== 'done') assert.fail(await timelineOf(rig.client, turn.key));
    return turn.answer.markdown;
  };
}

/** A hidden tab that is drawn, as tabtether's are, and a script in it that has the page send and reads the stream to its end. */
export async function floor(browser, { url, sign = '[data-turn-key]' }) {
  const tab = await browser.openTab(url, { background: true });
  const { send } = await inspect(browser, tab.id);
  await send('Emulation.setFocusEmulationEnabled', { enabled: true });
  await send('Page.startScreencast', { format: 'jpeg', quality: 1, maxWidth: 16, maxHeight: 16, everyNthFrame: 1000 });
  await browser.waitFor(tab, (css) => document.querySelector(css) !== null, sign);
  await browser.evaluate(tab, installFloor, { EDITOR, SEND });
  return async (prompt) => {
    const expression = `floorTurn(${JSON.stringify(prompt)})`;
    await send('Runtime.evaluate', { expression, awaitPromise: true });
  };
}

function installFloor({ EDITOR, SEND }) {
  const pageFetch = window.fetch;
  let onStream;
  window.fetch = async (address, init) => {
    const response = await pageFetch(address, init);
    if (address.endsWith('/f/conversation')) onStream(response.clone().arrayBuffer());
    return response;
  };
  window.floorTurn = async (prompt) => {
    const literal = document.createElement('span');
    literal.setAttribute('data-prompt-literal-paste', '');
    for (const [index, line] of prompt.split('\n').entries())
      literal.append(...(index ? [document.createElement('br'), line] : [line]));
    const shown = new Promise((resolve) => {
      const observer = new MutationObserver(() => document.querySelector(SEND) && resolve(observer.disconnect()));
      observer.observe(document, { subtree: true, childList: true, attributes: true });
    });
    document.querySelector(EDITOR).firstChild.replaceChildren(literal);
    await shown;
    await new Promise((resolve) => {
      onStream = resolve;
      document.querySelector(SEND).click();
    });
  };
}

/** Fill, click, wait for the finished turn, read it. It polls at each frame, the quickest wait that Playwright has. */
export async function plainScript(browser, { url }) {
  const page = await (await chromium.connectOverCDP(browser.debuggingUrl)).contexts()[0].newPage();
  await page.goto(url);
  return async (prompt) => {
    const before = await page.locator('[data-turn-key]').last().getAttribute('data-turn-key');
    await page.fill(EDITOR, prompt);
    await page.click(SEND);
    const answer = await page.waitForFunction((before) => {
      const turn = [...document.querySelectorAll('[data-turn-key]')].at(-1);
      const isFinished = turn.dataset.turnKey !== before && turn.querySelector('[data-talvt-turn-state=complete]');
      return isFinished && turn.querySelector('[data-markdown-text-style=assistant-message]').textContent;
    }, before);
    return answer.jsonValue();
  };
}
