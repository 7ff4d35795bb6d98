import { join } from 'node:path';
import type { KnownBrowser } from './browsers.js';

/** The clicks that are left to the person: in Firefox only if it is the only browser, since its add-on does not last. */
export function stepsFor(browsers: KnownBrowser[], extensionDir: string): { steps: string[]; notes: string[] } {
  const firefox = browsers.find((browser) => browser.family === 'firefox');
  const others = browsers.filter((browser) => browser !== firefox);
  const pages = (others.length > 0 ? others : browsers).map(
    ({ extensionsPage, title }) => `${extensionsPage} in ${title}`,
  );
  const shortcut = process.platform === 'darwin' ? 'Cmd+Shift+G' : 'Ctrl+L';
  const paste = `The file picker hides dot folders, so press ${shortcut} in it and paste:`;
  const manifest = join(extensionDir, 'manifest.json');

  const steps = [
    `Open ${pages.join(', or ')}.`,
    others.length > 0
      ? `Turn on "Developer mode" and click "Load unpacked". ${paste} ${extensionDir}`
      : `Click "Load Temporary Add-on". ${paste} ${manifest}`,
    'Open https://chatgpt.com in that browser and sign in.',
    'Run: tabtether ask "Say hello"',
  ];
  if (!firefox) return { steps, notes: [] };
  const instead = `To use Firefox, open ${firefox.extensionsPage}, click "Load Temporary Add-on" and choose ${manifest}`;
  const temporary = 'Firefox drops a temporary add-on when it closes. docs/setup.md says how to keep it.';
  return { steps, notes: others.length > 0 ? [instead, temporary] : [temporary] };
}
