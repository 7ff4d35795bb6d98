import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { TabtetherError } from '../../shared/errors.js';
import { parse } from '../../shared/parse.js';
import { Name } from '../../shared/wire/fields.js';
import { createHome, locateHome } from '../home.js';
import { platformOf } from '../platform/index.js';
import type { Platform, Service } from '../platform/platform.js';
import { findLaunchableChromium } from './find-chromium.js';
import { explainingFileErrors } from './install.js';
import { commandPath, installBuild } from './registration.js';

export interface ServiceOptions {
  home?: string;
  /** Keep the managed browser running too: this one, by name or path, or else the best found. */
  browser?: string | true;
  account?: string;
  headless?: boolean;
  /** More flags for the browser. */
  args?: string[];
}

async function browserArguments(options: ServiceOptions, platform: Platform): Promise<string[]> {
  const { browser, account, headless, args = [] } = options;
  // Found now, since a service has neither the PATH nor the variables of this shell.
  const program = await findLaunchableChromium(browser === true ? undefined : browser, platform);
  return [
    `--browser=${resolve(program)}`,
    ...(account === undefined ? [] : [`--account=${parse(Name, account, 'the account label')}`]),
    ...(headless ? ['--headless'] : []),
    ...(args.length > 0 ? ['--', ...args] : []),
  ];
}

/** Has the system's service manager keep the broker running, from the home's copy. Harmless to repeat. */
export async function installServices(
  options: ServiceOptions = {},
  platform = platformOf(),
): Promise<{ installed: string[]; notes: string[] }> {
  const manager = platform.services;
  if (!manager) {
    throw new TabtetherError('platform_unsupported', `There is no service for ${platform.name}.`, {
      fix: 'The browser starts the broker whenever it needs one, and so does every command.',
    });
  }
  const home = locateHome(options.home);
  const services: Service[] = [{ name: 'broker', command: [commandPath(home), 'broker', '--wait'] }];
  if (options.browser !== undefined) {
    const command = [commandPath(home), 'browser', ...(await browserArguments(options, platform))];
    services.push({ name: 'browser', command, needsDisplay: !options.headless });
  }
  return explainingFileErrors(() => {
    createHome(home);
    installBuild(platform, home, []);
    for (const service of services) manager.install(home, service);
    return { installed: services.map(({ name }) => manager.fileOf(home, name)), notes: manager.notes };
  });
}

export function uninstallServices(
  options: Pick<ServiceOptions, 'home'> = {},
  { services: manager } = platformOf(),
): { removed: string[] } {
  if (!manager) return { removed: [] };
  const home = locateHome(options.home);
  const names = (['browser', 'broker'] as const).filter((name) => existsSync(manager.fileOf(home, name)));
  for (const name of names) explainingFileErrors(() => manager.uninstall(home, name));
  return { removed: names.map((name) => manager.fileOf(home, name)) };
}
