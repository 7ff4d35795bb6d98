import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { defaultAnswer, launchChromium, startSimulator } from '../../simulator/index.js';

const scratch = mkdtempSync(join(tmpdir(), 'simulator-'));
const opened = [];
let site;
let browser;

beforeAll(async () => {
  site = await startSimulator();
  browser = await launchChromium({ site, profileDir: join(scratch, 'profile'), homeDir: scratch });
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

async function open(url = site.url, background = true) {
  const tab = await browser.openTab(url, { background });
  opened.push(tab);
  return tab;
}
const texts = (tab, css) =>
  browser.evaluate(tab, (css) => [...document.querySelectorAll(css)].map((node) => node.textContent), css);
const shows = (tab, css) => browser.waitFor(tab, (css) => document.querySelector(css) !== null, css);
const click = async (tab, css) => {
  await shows(tab, css);
  await browser.evaluate(tab, (css) => document.querySelector(css).click(), css);
};
const path = (tab) => browser.evaluate(tab, () => location.pathname);
const answers = (tab) =>
  texts(
    tab,
    '[data-chatgpt-selection-message-id], [data-message-author-role=assistant], [data-assistant-markdown-root]',
  );
const sendButton = 'form button[type=submit]:enabled, [data-testid=send-button]:enabled';

async function write(tab, text, method = 'dom') {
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

async function ask(tab, text, method) {
  await write(tab, text, method);
  await click(tab, sendButton);
}

test.for(['dom', 'insertHTML', 'pasteHtml', 'pasteText'])(
  'literal text written by %s arrives exactly',
  async (method) => {
    const prompt = '# a_b *c* `d` \\ <b>& 👩‍💻\n\n\tx\n    y  z';
    await ask(await open(), prompt, method);
    expect((await site.waitForMessage()).text).toBe(prompt);
  },
);

test('other text is escaped as Markdown', async () => {
  await ask(await open(), 'a_b\n# c', 'insertText');
  expect((await site.waitForMessage()).text).toBe('a\\_b\\\n\\# c');
});

test('a new project chat in a hidden tab moves from a provisional id to the real one', async () => {
  const project = site.createProject('My work');
  const tab = await open(project.url);
  const turn = site.nextTurn({ hold: 'store' });
  await ask(tab, 'hello');
  await turn.arrived;
  await shows(tab, '[data-turn-key=pending-chatgpt-submit]');
  expect(await path(tab)).toMatch(/^\/c\/local-chatgpt%3A/);
  expect(await browser.evaluate(tab, () => document.hidden)).toBe(true);
  expect(site.messages).toEqual([]);
  const message = await turn.release().finish('**Hi** there').ended;
  await shows(tab, `[data-turn-key="${message.id}"] [data-talvt-turn-state=complete]`);
  expect(await path(tab)).toBe(`/g/${project.slug}/c/${message.conversationId}`);
  expect(await answers(tab)).toEqual(['Hi there']);
});

test('a turn outlives a reload and a cut', async () => {
  const tab = await open(site.createConversation({ exchanges: [{ prompt: 'one', answer: 'first' }] }).url);
  const turn = site.nextTurn().write('a');
  await ask(tab, 'two');
  await turn.received;
  await browser.reloadTab(tab);
  turn.write('b');
  await expect.poll(() => answers(tab)).toEqual(['first', 'ab']);
  turn.cut().finish('c');
  await expect.poll(() => answers(tab)).toEqual(['first', 'abc']);
  expect(site.messages).toHaveLength(1);
});

test('Stop ends the turn, and the next load still shows that', async () => {
  const tab = await open();
  const turn = site.nextTurn().write('part');
  await ask(tab, 'go');
  await expect.poll(() => answers(tab)).toEqual(['part']);
  await click(tab, '[aria-label=Stop]');
  expect((await turn.ended).state).toBe('stopped');
  await browser.reloadTab(tab);
  await shows(tab, '[data-talvt-turn-state=cancelled]');
});

test("a person's draft returns in the next new chat, and Enter sends it", async () => {
  await browser.typeInto(await open(site.url, false), 'half');
  const tab = await open(site.url, false);
  await browser.typeInto(tab, ' done', { submit: true });
  await expect.poll(() => answers(tab)).toEqual([defaultAnswer('half done')]);
});
