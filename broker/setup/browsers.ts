import { TabtetherError } from '../../shared/errors.js';

export interface KnownBrowser {
  name: string;
  title: string;
  family: 'chromium' | 'firefox';
  extensionsPage: string;
  /** Its names on PATH. */
  commands: string[];
  /** `data` is under the config folder, except Firefox's, which is under the user's home. */
  linux: { data: string; programs: string[] };
  /** `data` and `alsoReads` are under ~/Library/Application Support. */
  mac: { data: string; program: string; alsoReads?: string };
  snap?: string;
  flatpak: string;
}

export const BROWSERS: KnownBrowser[] = [
  {
    name: 'chrome',
    title: 'Chrome',
    family: 'chromium',
    extensionsPage: 'chrome://extensions',
    commands: ['google-chrome', 'google-chrome-stable'],
    linux: { data: 'google-chrome', programs: ['/opt/google/chrome/chrome'] },
    mac: { data: 'Google/Chrome', program: 'Google Chrome.app/Contents/MacOS/Google Chrome' },
    flatpak: 'com.google.Chrome',
  },
  {
    name: 'chromium',
    title: 'Chromium',
    family: 'chromium',
    extensionsPage: 'chrome://extensions',
    commands: ['chromium', 'chromium-browser'],
    linux: { data: 'chromium', programs: ['/usr/bin/chromium', '/usr/bin/chromium-browser'] },
    mac: { data: 'Chromium', program: 'Chromium.app/Contents/MacOS/Chromium' },
    snap: 'chromium',
    flatpak: 'org.chromium.Chromium',
  },
  {
    name: 'edge',
    title: 'Edge',
    family: 'chromium',
    extensionsPage: 'edge://extensions',
    commands: ['microsoft-edge', 'microsoft-edge-stable'],
    linux: { data: 'microsoft-edge', programs: ['/opt/microsoft/msedge/msedge'] },
    mac: { data: 'Microsoft Edge', program: 'Microsoft Edge.app/Contents/MacOS/Microsoft Edge' },
    flatpak: 'com.microsoft.Edge',
  },
  {
    name: 'brave',
    title: 'Brave',
    family: 'chromium',
    extensionsPage: 'brave://extensions',
    commands: ['brave-browser', 'brave'],
    linux: { data: 'BraveSoftware/Brave-Browser', programs: ['/opt/brave.com/brave/brave'] },
    mac: {
      data: 'BraveSoftware/Brave-Browser',
      program: 'Brave Browser.app/Contents/MacOS/Brave Browser',
      alsoReads: 'Google/Chrome',
    },
    snap: 'brave',
    flatpak: 'com.brave.Browser',
  },
  {
    name: 'vivaldi',
    title: 'Vivaldi',
    family: 'chromium',
    extensionsPage: 'vivaldi://extensions',
    commands: ['vivaldi', 'vivaldi-stable'],
    linux: { data: 'vivaldi', programs: ['/opt/vivaldi/vivaldi'] },
    mac: { data: 'Vivaldi', program: 'Vivaldi.app/Contents/MacOS/Vivaldi' },
    snap: 'vivaldi',
    flatpak: 'com.vivaldi.Vivaldi',
  },
  {
    name: 'firefox',
    title: 'Firefox',
    family: 'firefox',
    extensionsPage: 'about:debugging#/runtime/this-firefox',
    commands: ['firefox', 'firefox-esr', 'firefox-developer-edition'],
    linux: { data: '.mozilla', programs: ['/opt/firefox/firefox'] },
    mac: { data: 'Mozilla', program: 'Firefox.app/Contents/MacOS/firefox' },
    snap: 'firefox',
    flatpak: 'org.mozilla.firefox',
  },
];

/** Takes a name as people write it: `chrome`, `Google Chrome`, `firefox-esr`. */
export function browserNamed(typed: string): KnownBrowser {
  const name = typed.trim().toLowerCase().replaceAll(' ', '-');
  const browser = BROWSERS.find((known) => known.name === name || known.commands.includes(name));
  if (browser) return browser;
  throw new TabtetherError('invalid_request', `${JSON.stringify(typed)} is not a browser that tabtether knows.`, {
    fix: `Name one of ${BROWSERS.map((known) => known.name).join(', ')}.`,
  });
}
