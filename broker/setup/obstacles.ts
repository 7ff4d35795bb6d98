// What the machine, or its administrator, puts in the way of a set-up that is itself in order.
import { NATIVE_HOST_NAME } from '../../shared/version.js';
import type { Check } from '../../shared/wire/page-reports.js';
import type { Home } from '../home.js';
import { BROWSERS } from '../platform/browsers.js';
import type { NodePaths, Platform, Policies } from '../platform/platform.js';
import { isInstalled } from './choose.js';

/** Each policy that blocks the set-up, with what it does. The registry has 0 where a file has false. */
export function blockingPolicies(policies: Policies): string[] {
  const lists = (name: string, ...entries: string[]): boolean =>
    [policies[name]].flat().some((entry) => entries.includes(entry as string));
  const { NativeMessagingUserLevelHosts: userHosts, ExtensionDeveloperModeSettings: developerMode } = policies;
  return [
    (userHosts === false || userHosts === 0) && "NativeMessagingUserLevelHosts forbids a user's own native hosts",
    lists('NativeMessagingBlocklist', '*', NATIVE_HOST_NAME) &&
      !lists('NativeMessagingAllowlist', NATIVE_HOST_NAME) &&
      `NativeMessagingBlocklist blocks ${NATIVE_HOST_NAME}`,
    developerMode === 1 && 'ExtensionDeveloperModeSettings forbids Developer mode',
    developerMode === undefined &&
      policies.DeveloperToolsAvailability === 2 &&
      'DeveloperToolsAvailability forbids Developer mode',
    lists('ExtensionInstallBlocklist', '*') && 'ExtensionInstallBlocklist blocks every unpacked extension',
  ].filter((found) => found !== false);
}

/** While one browser is free and a provider is connected, the others' policies are only named. */
export function checkPolicies({ desktops }: Platform, isConnected: boolean): Check {
  const found = desktops.flatMap((desktop) =>
    BROWSERS.filter((browser) => isInstalled(desktop, browser)).map((browser) =>
      blockingPolicies(desktop.policiesOf(browser)).map((policy) => `In ${browser.title}, the policy ${policy}.`),
    ),
  );
  const detail = found.flat().join(' ');
  if (!detail) return { name: 'policy', status: 'ok', detail: 'No browser policy blocks the set-up.' };
  if (isConnected && found.some((policies) => policies.length === 0)) return { name: 'policy', status: 'ok', detail };
  const fix = 'Ask your administrator to change that policy, or use another browser. chrome://policy lists them all.';
  return { name: 'policy', status: 'broken', detail, fix };
}

export function protectedPaths({ desktop }: Platform, home: Home, { node }: NodePaths): Check[] {
  const paths = [
    [home.dir, 'Move the whole home folder elsewhere, set TABTETHER_HOME to it, and run `tabtether setup`.'],
    [node, 'Run `tabtether setup` with a Node that is installed elsewhere.'],
  ] as const;
  return paths
    .filter(([path]) => desktop.isProtected?.(path))
    .map(([path, fix]) => ({
      name: 'folder',
      status: 'broken',
      detail: `${desktop.name} keeps a browser's native host from reading ${path}.`,
      fix,
    }));
}
