import { TabtetherError } from '../../shared/errors.js';

export interface KnownBrowser {
  name: string;
  title: string;
  family: 'chromium' | 'firefox';
  extensionsPage: string;
  /** Its names on PATH. */
  commands: string[];
  /** `data` is under the config folder, except Firefox's, which is under the user's home. */
  linux?: { data: string; programs: string[]; policies?: string };
  /** `data` and `alsoReads` are under ~/Library/Application Support. */
  mac: { data: string; program: string; alsoReads?: string; policies?: string };
  /** `data` is under LOCALAPPDATA, except Firefox's. `hosts` and `policies` are registry keys under Software. */
  windows?: { data: string; program: string; hosts: string; policies?: string };
  snap?: string;
  flatpak?: string;
}

export const BROWSERS: KnownBrowser[] = [
  {
    name: 'chrome',
    title: 'Chrome',
    family: 'chromium',
    extensionsPage: 'chrome://extensions',
    commands: ['google-chrome', 'google-chrome-stable'],
    linux: { data: 'google-chrome', programs: ['/opt/google/chrome/chrome'], policies: 'etc/opt/chrome' },
    mac: {
      data: 'Google/Chrome',
      program: 'Google Chrome.app/Contents/MacOS/Google Chrome',
      policies: 'com.google.Chrome',
    },
    windows: {
      data: 'Google/Chrome/User Data',
      program: 'Google/Chrome/Application/chrome.exe',
      hosts: 'Google\\Chrome',
      policies: 'Google\\Chrome',
    },
    flatpak: 'com.google.Chrome',
  },
  {
    name: 'chromium',
    title: 'Chromium',
    family: 'chromium',
    extensionsPage: 'chrome://extensions',
    commands: ['chromium', 'chromium-browser'],
    linux: { data: 'chromium', programs: ['/usr/bin/chromium', '/usr/bin/chromium-browser'], policies: 'etc/chromium' },
    mac: { data: 'Chromium', program: 'Chromium.app/Contents/MacOS/Chromium', policies: 'org.chromium.Chromium' },
    windows: {
      data: 'Chromium/User Data',
      program: 'Chromium/Application/chrome.exe',
      hosts: 'Chromium',
      policies: 'Chromium',
    },
    snap: 'chromium',
    flatpak: 'org.chromium.Chromium',
  },
  {
    name: 'edge',
    title: 'Edge',
    family: 'chromium',
    extensionsPage: 'edge://extensions',
    commands: ['microsoft-edge', 'microsoft-edge-stable'],
    linux: { data: 'microsoft-edge', programs: ['/opt/microsoft/msedge/msedge'], policies: 'etc/opt/edge' },
    mac: {
      data: 'Microsoft Edge',
      program: 'Microsoft Edge.app/Contents/MacOS/Microsoft Edge',
      policies: 'com.microsoft.Edge',
    },
    windows: {
      data: 'Microsoft/Edge/User Data',
      program: 'Microsoft/Edge/Application/msedge.exe',
      hosts: 'Microsoft\\Edge',
      policies: 'Microsoft\\Edge',
    },
    flatpak: 'com.microsoft.Edge',
  },
  {
    name: 'brave',
    title: 'Brave',
    family: 'chromium',
    extensionsPage: 'brave://extensions',
    commands: ['brave-browser', 'brave'],
    linux: { data: 'BraveSoftware/Brave-Browser', programs: ['/opt/brave.com/brave/brave'], policies: 'etc/brave' },
    mac: {
      data: 'BraveSoftware/Brave-Browser',
      program: 'Brave Browser.app/Contents/MacOS/Brave Browser',
      policies: 'com.brave.Browser',
      alsoReads: 'Google/Chrome',
    },
    windows: {
      data: 'BraveSoftware/Brave-Browser/User Data',
      program: 'BraveSoftware/Brave-Browser/Application/brave.exe',
      hosts: 'Google\\Chrome',
      policies: 'BraveSoftware\\Brave',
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
    linux: { data: 'vivaldi', programs: ['/opt/vivaldi/vivaldi'], policies: 'etc/vivaldi' },
    mac: { data: 'Vivaldi', program: 'Vivaldi.app/Contents/MacOS/Vivaldi', policies: 'com.vivaldi.Vivaldi' },
    windows: {
      data: 'Vivaldi/User Data',
      program: 'Vivaldi/Application/vivaldi.exe',
      hosts: 'Google\\Chrome',
      policies: 'Vivaldi',
    },
    snap: 'vivaldi',
    flatpak: 'com.vivaldi.Vivaldi',
  },
  {
    name: 'arc',
    title: 'Arc',
    family: 'chromium',
    extensionsPage: 'arc://extensions',
    commands: [],
    mac: { data: 'Arc/User Data', program: 'Arc.app/Contents/MacOS/Arc', alsoReads: 'Google/Chrome' },
  },
  {
    name: 'firefox',
    title: 'Firefox',
    family: 'firefox',
    extensionsPage: 'about:debugging#/runtime/this-firefox',
    commands: ['firefox', 'firefox-esr', 'firefox-developer-edition'],
    linux: { data: '.mozilla', programs: ['/opt/firefox/firefox'] },
    mac: { data: 'Mozilla', program: 'Firefox.app/Contents/MacOS/firefox' },
    windows: { data: 'Mozilla/Firefox', program: 'Mozilla Firefox/firefox.exe', hosts: 'Mozilla' },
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
