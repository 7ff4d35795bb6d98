import { TabtetherError } from '../../../shared/errors.js';
import type { Machine } from '../machine.js';
import type { Policies } from '../platform.js';

/** The values of a key and, with `/s`, of those below it. Letters beyond ASCII come in the console's code page. */
function query(machine: Machine, key: string, flag: '/ve' | '/s') {
  const { ok, text } = machine.run('reg.exe', ['query', key, flag]);
  let section = '';
  return (ok ? text.split(/\r?\n/) : []).flatMap((line) => {
    if (line.startsWith('HKEY_')) section = line.trim().split('\\').slice(key.split('\\').length).join('\\');
    const [, name, type, data] = /^ {4}(.+?) {4}(REG_\w+) {4}(.*)$/.exec(line) ?? [];
    return name && data ? [{ section, name, value: type === 'REG_DWORD' ? Number(data) : data }] : [];
  });
}

export function readDefault(machine: Machine, key: string): string | undefined {
  // The value's name is translated, and so is the text in brackets that stands for none.
  const value = query(machine, key, '/ve')[0]?.value;
  return typeof value === 'string' && !value.startsWith('(') ? value : undefined;
}

export function changeRegistry(machine: Machine, verb: 'add' | 'delete', key: string, ...rest: string[]): void {
  const { ok, text } = machine.run('reg.exe', [verb, key, ...rest, '/f']);
  if (ok) return;
  throw new TabtetherError('platform_unsupported', `\`reg.exe ${verb} ${key}\` failed: ${text}`, {
    fix: 'If a policy forbids registry tools, ask your administrator to allow them or to set this key.',
  });
}

/** A list is a key of numbered values. The machine's policies win over the user's. */
export function readPolicies(machine: Machine, product: string): Policies {
  const hives = ['HKCU', 'HKLM'].map((hive) => {
    const policies: Policies = {};
    for (const { section, name, value } of query(machine, `${hive}\\Software\\Policies\\${product}`, '/s')) {
      policies[section || name] = section ? [policies[section] ?? [], value].flat() : value;
    }
    return policies;
  });
  return Object.assign({}, ...hives);
}
