import { expect, test } from 'vitest';
import { Downloads } from '../../../extension/witness/downloads.js';
import { DOWNLOAD_CONTROL, DOWNLOAD_NEWS } from '../../../extension/witness-events.js';

const ORIGIN = 'https://chatgpt.com';
const [OLD, NEW] = ['/mnt/data/2025/report.csv', '/mnt/data/2026/report.csv'];
const addressOf = (path) => `${ORIGIN}/backend-api/estuary/content?id=${path}`;

/** A page as far as the witness touches it. `read` lists what the content script is told to read. */
function createPage() {
  const [read, inPersonsFolder] = [[], []];
  class HTMLAnchorElement {
    getAttribute = () => 'report.csv';
    click() {
      inPersonsFolder.push(this.href);
    }
    dispatchEvent() {}
  }
  const page = Object.assign(new EventTarget(), { HTMLAnchorElement, location: new URL(ORIGIN), open() {} });
  const downloads = new Downloads(page);
  page.addEventListener(DOWNLOAD_NEWS, ({ detail }) => {
    const { kind, address } = JSON.parse(detail);
    if (kind === 'saved') read.push(address);
  });
  return {
    read,
    inPersonsFolder,
    order: (act, name) =>
      page.dispatchEvent(new CustomEvent(DOWNLOAD_CONTROL, { detail: JSON.stringify({ act, name }) })),
    /** The page asks for a file's address. Gives the step in which the server answers. */
    ask(path) {
      const url = new URL(`${ORIGIN}/backend-api/conversation/c/interpreter/download?sandbox_path=${path}`);
      const call = downloads.route(url, false)();
      return () => call.json({ download_url: addressOf(path) });
    },
    save: (href) => Object.assign(new HTMLAnchorElement(), { href }).click(),
  };
}

function giveUpOn(page, path) {
  page.order('catch', path);
  const answer = page.ask(path);
  page.order('release', path);
  return answer;
}

test.for([
  ['blob:2025', 'blob:2026'],
  ['blob:2026', 'blob:2025'],
  [addressOf(OLD), addressOf(NEW)],
])('a late save of a file with the same name is never read: %j', (saves) => {
  const page = createPage();
  const answerOld = giveUpOn(page, OLD);
  page.order('catch', NEW);
  page.ask(NEW)();
  answerOld();
  page.save(saves[0]);
  page.order('release', NEW);
  page.save(saves[1]);
  expect([page.read, page.inPersonsFolder]).toEqual([[addressOf(NEW)], []]);
});

test('a save that could be either file, with no address to tell, is not read', () => {
  const page = createPage();
  giveUpOn(page, OLD)();
  page.order('catch', NEW);
  page.save('blob:2025');
  expect([page.read, page.inPersonsFolder]).toEqual([[], []]);
});

test('the late save of a file serves a second try for that file', () => {
  const page = createPage();
  giveUpOn(page, OLD)();
  page.order('catch', OLD);
  page.save('blob:2025');
  expect(page.read).toEqual(['blob:2025']);
});
