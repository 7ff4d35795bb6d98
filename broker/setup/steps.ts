import { join } from 'node:path';
import type { Home } from '../home.js';
import type { KnownBrowser } from '../platform/browsers.js';
import type { Desktop } from '../platform/platform.js';
import { extensionFolder } from './extension-copy.js';

interface Steps {
  extensionDir: string;
  steps: string[];
  notes: string[];
}

/** The clicks that are left to the person: in Firefox only if it is the only browser, since its add-on does not last. */
export function stepsFor(desktop: Desktop, home: Home, browsers: KnownBrowser[]): Steps {
  const firefox = browsers.find((browser) => browser.family === 'firefox');
  const others = browsers.filter((browser) => browser !== firefox);
  const pages = (others.length > 0 ? others : browsers).map(
    ({ extensionsPage, title }) => `${extensionsPage} in ${title}`,
  );
  const extensionDir = desktop.showPath(extensionFolder(desktop, home, others.length > 0 ? 'chromium' : 'firefox'));
  const manifest = firefox && desktop.showPath(join(extensionFolder(desktop, home, 'firefox'), 'manifest.json'));

  const steps = [
    `Open ${pages.join(', or ')}.`,
    others.length > 0
      ? `Turn on "Developer mode" and click "Load unpacked". ${desktop.pickerHint} ${extensionDir}`
      : `Click "Load Temporary Add-on". ${desktop.pickerHint} ${manifest}`,
    'Open https://chatgpt.com in that browser and sign in.',
    'Run: tabtether doctor --send    (one round trip in a temporary chat)',
    'Run: tabtether ask "Say hello"',
  ];
  if (!firefox) return { extensionDir, steps, notes: [] };
  const instead = `To use Firefox, open ${firefox.extensionsPage}, click "Load Temporary Add-on" and choose ${manifest}`;
  const temporary = 'Firefox drops a temporary add-on when it closes. docs/setup.md says how to keep it.';
  return { extensionDir, steps, notes: others.length > 0 ? [instead, temporary] : [temporary] };
}
