import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { platformOf } from '../../../broker/platform/index.js';

/** A made-up computer in a scratch folder. `programs` stand in for the system's, and give their output. */
export function madeUpMachine(system, { env = () => ({}), programs = {} } = {}) {
  const root = mkdtempSync('/tmp/tt-');
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const calls = [];
  const machine = {
    system,
    root,
    userHome: join(root, 'Zoë Ł'),
    userId: 501,
    env: env(root),
    run(command, args, variables) {
      calls.push([command, ...args]);
      const text = programs[command]?.(args, root, variables);
      return text === undefined ? { ok: false, text: 'refused' } : { ok: true, text };
    },
  };
  function put(path, content = '') {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content, { mode: 0o755 });
    return join(root, path);
  }
  return { root, machine, calls, put, platform: platformOf(machine), home: join(machine.userHome, '.tabtether') };
}

/** reg.exe in German, which prints no letter beyond ASCII. `listings` are the answers to queries of other keys. */
export function madeUpRegistry(listings = {}) {
  const keys = new Map();
  function reg([verb, key, , , data]) {
    if (verb === 'add') return keys.set(key, data) && '';
    if (verb === 'delete') return keys.delete(key) ? '' : undefined;
    if (!keys.has(key)) return listings[key];
    return `${key.replace('HKCU', 'HKEY_CURRENT_USER')}\r\n    (Standard)    REG_SZ    ${keys.get(key).replace(/[^ -~]/g, '?')}`;
  }
  return { keys, reg };
}
