import type { DevTools, Script, SendToTarget } from './devtools.js';
import { until } from './process-group.js';

export interface Tab {
  /** The DevTools target id, which is not the id that extensions see. */
  id: string;
  url: string;
  title: string;
}

export type TabRef = Pick<Tab, 'id'>;

const visibleEditor = `[...document.querySelectorAll('form .ProseMirror, #mobile-composer-prompt')].find((editor) => editor.checkVisibility())`;
const contextLost = /context|navigated/i;

export function tabControls(devtools: DevTools) {
  const frozen = new Map<string, Awaited<ReturnType<DevTools['attach']>>>();

  async function tabs(): Promise<Tab[]> {
    const pages = (await devtools.targets()).filter(({ type }) => type === 'page');
    return pages.map(({ targetId, url, title }) => ({ id: targetId, url, title }));
  }

  /** Polls `fn` in the tab, across navigations, until it gives something. */
  function waitFor<Arg, Result>(tab: TabRef, fn: Script<Arg, Result>, arg?: Arg) {
    return until(String(fn), () =>
      devtools.evaluate(tab.id, fn, arg).catch((error: Error) => {
        if (!contextLost.test(error.message)) throw error;
        return undefined;
      }),
    );
  }

  async function replaceDocument(tab: TabRef, method: string, params: object): Promise<void> {
    const before = await waitFor(tab, 'performance.timeOrigin').catch((error: Error) => {
      if (!/crashed/.test(error.message)) throw error;
      return 0;
    });
    await devtools.attached(tab.id, (send) => send(method, params));
    await waitFor(tab, `performance.timeOrigin !== ${before} && document.readyState !== 'loading'`);
  }

  async function pressEnter(send: SendToTarget, shift: boolean): Promise<void> {
    const key = { key: 'Enter', code: 'Enter', windowsVirtualKeyCode: 13, modifiers: shift ? 8 : 0 };
    for (const type of ['keyDown', 'keyUp']) await send('Input.dispatchKeyEvent', { type, ...key });
  }

  return {
    tabs,
    waitFor,
    /** Attaches, runs `fn` in the page's own world, and detaches. */
    evaluate: <Arg, Result>(tab: TabRef, fn: Script<Arg, Result>, arg?: Arg) => devtools.evaluate(tab.id, fn, arg),

    /** Resolves once the document is parsed, unless `wait` is false. */
    async openTab(url: string, { background = false, wait = true } = {}): Promise<Tab> {
      const { targetId: id } = await devtools.send<{ targetId: string }>('Target.createTarget', { url, background });
      if (wait && url !== 'about:blank')
        await waitFor({ id }, `location.href !== 'about:blank' && document.readyState !== 'loading'`);
      return { id, url, title: '' };
    },

    /** An extension may be closing the same tab at that moment, or reloading it, which can undo the request. */
    async closeTab({ id }: TabRef): Promise<void> {
      await until('the tab to close', async () => {
        await devtools.send('Target.closeTarget', { targetId: id }).catch((error: Error) => {
          if (!error.message.includes('No target with given id')) throw error;
        });
        return (await tabs()).every((tab) => tab.id !== id);
      });
    },

    activateTab: ({ id }: TabRef) => devtools.send<void>('Target.activateTarget', { targetId: id }),
    navigate: (tab: TabRef, url: string) => replaceDocument(tab, 'Page.navigate', { url }),
    reloadTab: (tab: TabRef) => replaceDocument(tab, 'Page.reload', {}),

    /** Types at the end of the visible composer with trusted input, as a person would. `submit` then presses Enter. */
    async typeInto(tab: TabRef, text: string, { submit = false } = {}): Promise<void> {
      await waitFor(tab, `Boolean(${visibleEditor})`);
      await devtools.evaluate(
        tab.id,
        `{ const editor = ${visibleEditor}; editor.focus(); if (editor.lastChild) getSelection().collapse(editor.lastChild, editor.lastChild.childNodes.length); }`,
      );
      await devtools.attached(tab.id, async (send) => {
        for (const [index, line] of text.split(/\r?\n/).entries()) {
          if (index > 0) await pressEnter(send, true);
          if (line) await send('Input.insertText', { text: line });
        }
        if (submit) await pressEnter(send, false);
      });
    },

    /** Kills the tab's renderer, and with it any tab that shares the process. */
    async crashTab({ id }: TabRef): Promise<void> {
      const { send, detach } = await devtools.attach(id);
      await send('Inspector.enable');
      const crashed = devtools.nextEvent('Inspector.targetCrashed');
      // `Page.crash` can spend seconds on a crash dump. The crash itself fails this command.
      const command = Promise.allSettled([send('Page.navigate', { url: 'chrome://kill' })]);
      await crashed;
      await detach();
      await command;
    },

    /** A browser freezes no page that is being drawn. */
    async freezeTab({ id }: TabRef): Promise<void> {
      if (!frozen.has(id)) await waitFor({ id }, 'document.hidden');
      const session = frozen.get(id) ?? (await devtools.attach(id));
      frozen.set(id, session);
      await session.send('Page.setWebLifecycleState', { state: 'frozen' });
    },

    async thawTab({ id }: TabRef): Promise<void> {
      const session = frozen.get(id) ?? (await devtools.attach(id));
      frozen.delete(id);
      await session.send('Page.setWebLifecycleState', { state: 'active' });
      await session.detach();
    },
  };
}
