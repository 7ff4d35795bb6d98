import { createHash } from 'node:crypto';
import type { Home } from '../home.js';
import type { KnownBrowser } from './browsers.js';

export type Sandbox = 'snap' | 'Flatpak';

/** A browser's policies by name, as an administrator has set them. */
export type Policies = Record<string, unknown>;

/** Where Node was at set-up, and the links that led to it then. */
export interface NodePaths {
  node: string;
  aliases?: string[];
}

/** The system that the browsers run on. A registration is the path of a host manifest, or a registry key. */
export interface Desktop {
  name: 'Linux' | 'macOS' | 'Windows';
  /** The browser's program, if it is installed outside a sandbox. */
  findProgram(browser: KnownBrowser): string | undefined;
  /** The sandbox of a copy of this browser, which can neither see the registration nor start the host. */
  findSandbox?(browser: KnownBrowser): Sandbox | undefined;
  /** A file that is there once the browser has been used. Absent if the browser is not made for this system. */
  profileMark(browser: KnownBrowser): string | undefined;
  policiesOf(browser: KnownBrowser): Policies;
  /** Whether the system keeps a browser's host from reading this path. */
  isProtected?(path: string): boolean;

  /** The folder for what the browser reads of this home. */
  folderFor(home: Home): string;
  /** A path as the browser writes it. */
  showPath(path: string): string;
  /** How to paste a folder's path into the file picker. */
  pickerHint: string;

  registrationsOf(browser: KnownBrowser, userDataDir?: string): string[];
  keeps(registration: string): boolean;
  register(registration: string, home: Home, family: KnownBrowser['family'], manifest: object): void;
  /** Absent if the registration is missing or damaged. */
  servedBy(registration: string, home: Home): { isOurs: boolean; folder: string } | undefined;
  unregister(registration: string): void;
  /** How a browser starts the host. */
  hostCommand(home: Home): { command: string; args: string[]; cwd: string; env: NodeJS.ProcessEnv };
}

export interface Service {
  name: 'broker' | 'browser';
  /** A shell script and its arguments. */
  command: string[];
  needsDisplay?: boolean;
}

export interface ServiceManager {
  fileOf(home: Home, name: Service['name']): string;
  install(home: Home, service: Service): void;
  uninstall(home: Home, name: Service['name']): void;
  notes: string[];
}

/** The system that the broker runs on. */
export interface Platform {
  name: Desktop['name'] | 'WSL';
  /** The broker's own desktop. */
  desktop: Desktop;
  /** Every desktop whose browsers can reach the broker, the likeliest first. */
  desktops: Desktop[];
  /** The file name of the script that browsers start. */
  hostName: string;
  /** A script that finds Node and runs `entry`, which is a file in the home's runtime folder. */
  launcher(home: Home, entry: string, paths: NodePaths): string;
  /** Whether a second name for a package's file is as safe as a copy of it. */
  linksFiles: boolean;
  /** Whether the browser that last had this profile shut down in order. */
  quitInOrder(profileDir: string): boolean;
  services?: ServiceManager;
}

/** Tells homes apart in names that they all share, in plain ASCII. */
export const homeId = (name: string): string => createHash('sha256').update(name).digest('hex').slice(0, 8);
